#pragma once

#include <fmt/core.h>

#include <array>

#include "support/catch.h"
#include "support/scratch.h"

namespace halation::test {

/// A folder in which clips are made with ffmpeg, rendered with halation, and examined with ffprobe and
/// ffmpeg.
class Studio : public Scratch {
 public:
  /// The output of a command that must succeed, without its last newline.
  std::string ok(const std::string& command) const;
  /// The error message of a command that must exit with `status`.
  std::string refused(const std::string& command, int status) const;
  std::string ffmpeg(const std::string& arguments) const { return ok("ffmpeg -v error -y " + arguments); }
  void render(const std::string& arguments) const { ok("halation render -y " + arguments); }
  bool has(const std::string& name) const { return std::filesystem::exists(path() / name); }

  /// The values of `entries`, such as "stream=width,height", a line for each of `streams`.
  std::string probe(const std::string& file, const std::string& entries,
                    const std::string& streams = "v") const;
  std::vector<double> numbers(const std::string& file, const std::string& entries,
                              const std::string& streams = "v") const;
  /// When each frame is shown.
  std::vector<double> times(const std::string& file) const;
  /// A digest of each decoded frame, after `options`.
  std::vector<std::string> digests(const std::string& file, const std::string& options = "") const;
  /// Every frame's samples, converted as the file's tags say.
  std::string pixels(const std::string& file, const std::string& format = "rgb24") const;
  /// The first channel of the first track, at 48 kHz.
  std::vector<float> sound(const std::string& file) const;
  /// How long after the first frame a track is loudest.
  double click_time(const std::string& file, int track = 0) const;
};

/// ffmpeg's input options for a small moving picture in which every frame differs.
inline std::string moving(double seconds, const std::string& rate = "25", const std::string& size = "64x48") {
  return fmt::format(" -f lavfi -i testsrc2=s={}:r={}:d={},hue=h=7*n ", size, rate, seconds);
}
/// The same for silence with one click.
inline std::string click(double at, double seconds) {
  return fmt::format(" -f lavfi -i \"aevalsrc='0.9*exp(-pow((t-{})*4000,2))':s=48000:d={}\" ", at, seconds);
}
inline std::string tone(double seconds) {
  return fmt::format(" -f lavfi -i sine=440:r=48000:d={} ", seconds);
}

/// The largest difference between two runs of 8-bit samples, which must be equally long.
int worst_sample(const std::string& a, const std::string& b);
void require_near(const std::vector<double>& actual, const std::vector<double>& expected, double margin);

}  // namespace halation::test
