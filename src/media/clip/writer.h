#pragma once

#include <map>

#include "media/clip/reader.h"
#include "media/output_file.h"

namespace halation {

/// FFmpeg's own names and meanings. What is empty follows from the container and the source.
struct EncoderSettings {
  std::string codec;
  std::optional<double> crf;
  std::string pixel_format;
  std::map<std::string, std::string> options;
};

/// What a shard records about itself, so that `join` can check it.
struct PartLabel {
  std::int64_t number = 1;
  std::int64_t count = 1;
  /// The same in all parts of one render, and different for another input or other settings.
  std::uint64_t job = 0;
  std::int64_t frames = 0;
  /// Where its frames lie in the joined clip, in ticks.
  std::int64_t start = 0;
  std::int64_t end = 0;
  Rational time_base;
};

struct ClipWriteOptions {
  /// Such as "mp4"; empty takes the path's, and Y4M for standard output.
  std::string extension;
  EncoderSettings encoder;
  /// The pictures to come. `format` is that of their source: it decides on alpha and depth.
  ClipInfo clip;
  /// The source's pixels come unchanged, so a lossless codec keeps their format.
  bool plain = false;
  /// The encoder's threads; 0 is one for each core.
  int threads = 0;
  IfExists if_exists = IfExists::replace;

  std::shared_ptr<Tracks> tracks;
  /// The tick of the tracks' timeline at which the output starts. What lies before it is cut.
  std::optional<std::int64_t> cut_start;
  /// Whether to cut the tracks where the picture ends.
  bool cut_end = false;
  /// That tick, if it is known beforehand: chapters are cut only then. For a part that carries the sound of
  /// all parts, it is where the last ends.
  std::optional<std::int64_t> end;
  std::optional<PartLabel> part;
};

/// Encodes frames into a file, which appears only on finish(). One call at a time, except that new_frame()
/// may run beside write().
class ClipWriter {
 public:
  /// Throws UsageError for a container, encoder, pixel format or option that does not exist or does not fit,
  /// naming those that do, and MediaError if the file cannot be written. `-` is standard output.
  static std::unique_ptr<ClipWriter> open(const std::filesystem::path& path, const ClipWriteOptions& options);
  virtual ~ClipWriter() = default;

  /// A frame to render into, from a pool, which write() hands to the encoder without a copy.
  virtual Frame new_frame() = 0;
  /// The format of new_frame().
  virtual const PixelFormat& format() const = 0;
  /// `picture` has format() and the clip's size. Times are in ticks of the clip's time base, as in ClipFrame.
  virtual void write(const Frame& picture, std::int64_t start, std::int64_t duration) = 0;
  virtual void finish() = 0;
  /// What the user should hear, such as a track left out.
  virtual std::vector<std::string> notes() const = 0;
};

/// Puts the parts that `--shard` wrote together, in any order given, without re-encoding. Throws MediaError
/// for parts that are missing, repeated, damaged or from different renders. Returns notes for the user.
std::vector<std::string> join_clip_parts(const std::vector<std::filesystem::path>& parts,
                                         const std::filesystem::path& output, const std::string& extension,
                                         IfExists if_exists);

}  // namespace halation
