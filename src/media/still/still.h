#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "image/frame.h"
#include "media/output_file.h"
#include "media/still/identify.h"

// Every function here may run on many threads at once.
namespace halation {

struct ReadOptions {
  /// Keeps the stored numbers: no ICC profile is applied and no alpha is divided out. For depth, ids,
  /// normals.
  bool as_data = false;
  /// The EXR layer or channel to read in place of the colour, such as "ViewLayer.Mist" or just "Mist".
  std::string layer;
  /// The pass that this file is read for. From an EXR with a layer for that pass, it picks that layer; and
  /// "depth" is far, not zero, outside the data window.
  std::string pass;
  /// Whether to fill Still::passes.
  bool own_passes = true;
  /// Leaves an ICC profile in Still::icc_profile and does not apply it, since applying it merges colours.
  bool keep_profile = false;
};

struct Still {
  /// Grey or RGB, upright. EXR, HDR and float TIFF give f32 with Transfer::linear.
  Frame frame;
  /// An EXR's other layers, as f32 with their stored values, under the names that presets use: depth, normal
  /// (-1 to 1), id, albedo, ...
  Passes passes;
  StillFormat format = StillFormat::png;
  /// Empty unless ReadOptions::keep_profile.
  std::string icc_profile;
};

/// Reads a picture, whatever its name; `-` is standard input. Throws MediaError for a file that is
/// unreadable, damaged, too large or no still, and UsageError for a layer that it lacks.
Still read_still(const std::filesystem::path& path, const ReadOptions& options = {});
/// The same from memory. `name` starts the error messages.
Still decode_still(std::string_view bytes, const std::string& name, const ReadOptions& options = {});

struct WriteOptions {
  /// 1 to 100, for JPEG and WebP. Unset, JPEG takes 95 and WebP is lossless.
  std::optional<int> quality;
  IfExists if_exists = IfExists::replace;
  /// Lets a PNG that turns out grey be stored as grey, in a third of the time. See allows_grey().
  bool allow_grey = false;
};

/// Whether a grey result from `source` should be stored as grey: the source is, or else the look took its
/// colour. Not a black frame among coloured ones, which would make a video encoder take them all for grey.
bool allows_grey(const Frame& source);

/// The pixel format that `format` stores for a picture read as `source`: 16 bits and alpha stay where they
/// can, and EXR is linear f32. It is always RGB, since an effect may add colour.
PixelFormat still_pixel_format(StillFormat format, const PixelFormat& source);

/// The bytes of a file. `frame` has a pixel format that still_pixel_format() gives, or its grey counterpart.
/// Throws UsageError for a format that cannot be written, and MediaError for a size that it cannot hold.
std::string encode_still(const Frame& frame, StillFormat format, const WriteOptions& options = {});
/// Encodes `frame` and writes it through OutputFile.
void write_still(const std::filesystem::path& path, const Frame& frame, StillFormat format,
                 const WriteOptions& options = {});

}  // namespace halation
