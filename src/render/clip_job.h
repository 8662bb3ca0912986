#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "media/clip/writer.h"
#include "media/still/still.h"
#include "preset/renderer.h"
#include "render/shard.h"

namespace halation {

/// Frames `first` up to but not including `end`, counted in the input.
struct FrameRange {
  std::int64_t first = 0;
  std::optional<std::int64_t> end;

  /// Reads `A:B`, `A:` or `:B`. Throws UsageError.
  static FrameRange parse(std::string_view text);
};

/// Reads `30`, `29.97` or `30000/1001`. Throws UsageError.
Rational parse_frame_rate(std::string_view text);

/// Where the frames of a picture or a pass come from.
struct Footage {
  /// One clip, one still (which stands for every frame), or several stills in the order shown. A single path
  /// may also be `-` or a FIFO, which then holds a clip, or a folder, whose stills are taken in numeric
  /// order.
  std::vector<std::filesystem::path> files;
  /// The EXR layer to read. A pass with no files is this layer of the picture's own files.
  std::string layer;
  /// The bytes already taken from a pipe, to tell what it holds.
  std::string head;
};

/// Sorts by the numbers within names, so that 2 comes before 10.
void sort_numerically(std::vector<std::filesystem::path>& files);

/// How many numbered frames are decoded, or encoded, at once. Each holds a whole frame.
constexpr int most_stills_in_flight = 8;

/// One moving picture to render. See docs/clips.md.
struct ClipJob {
  Footage input;
  /// Read in lockstep with the input. One that runs short is a MediaError.
  std::map<std::string, Footage> passes;
  /// Its sound replaces the input's, and is cut where the picture ends.
  std::filesystem::path audio;
  /// The seconds that a lone still lasts; without it, to the end of `frames`, or one frame.
  std::optional<double> duration;
  /// The rate of stills (default 30), or a constant rate to give a clip.
  std::optional<Rational> fps;
  FrameRange frames;
  /// Divides `frames`. A part in a container is for `join`; numbered frames need no joining.
  std::optional<Shard> shard;
  /// The time of the input's first frame.
  double time = 0;

  /// The request, not a Look, since a shard records what it was made with.
  LookRequest look;
  RenderOptions render;

  /// A file or `-`. With a still's extension, `out/walk.png` stands for the files numbered_frame() names.
  std::filesystem::path output;
  /// Overrides the output's extension. Standard output is Y4M without it.
  std::string extension;
  EncoderSettings encoder;
  /// `if_exists` holds for every kind of output; `quality` is for numbered frames.
  WriteOptions write{.if_exists = IfExists::refuse};
  /// Leaves numbered frames that exist as they are, to resume a render.
  bool skip_existing_frames = false;

  /// Called on the job's thread after each frame. `total` is an estimate, or 0 if there is none.
  std::function<void(std::int64_t done, std::int64_t total)> progress;
};

struct ClipReport {
  std::int64_t frames = 0;
  /// What the user should hear once, the Renderer's notes included.
  std::vector<std::string> notes;
  /// With RenderOptions::profile: decoding, the Renderer's stages, encoding.
  std::vector<StageTime> profile;
};

/// Decodes, renders and encodes at once, in flat memory, on as many threads as the calling oneTBB arena has.
/// Throws UsageError or MediaError, and then leaves no output but whole numbered frames.
ClipReport render_clip(const ClipJob& job);

/// Whether the output is a still for each frame, not a container.
bool writes_numbered_frames(const ClipJob& job);
/// `out/walk.png` and 7 give `out/walk_000007.png`.
std::filesystem::path numbered_frame(const std::filesystem::path& output, std::int64_t number);

}  // namespace halation
