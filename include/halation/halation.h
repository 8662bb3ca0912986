#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "halation/error.h"

namespace halation {
inline namespace api {

/// Integers hold sRGB, from 0 to their largest value. Floats hold linear light with white at 1. In a pass of
/// numbers, such as depth, either is taken as it is.
enum class Samples : std::uint8_t { u8, u16, f32 };

/// Interleaved pixels in memory, top row first.
struct Image {
  const void* pixels = nullptr;
  int width = 0;
  int height = 0;
  /// 1 is grey, 2 grey and alpha, 3 RGB and 4 RGBA. Alpha is not premultiplied.
  int channels = 3;
  Samples samples = Samples::u8;
  /// The bytes from one row to the next; 0 if there is no gap.
  std::ptrdiff_t stride = 0;
  /// Keeps a rendered image's pixels alive. Leave it empty to lend your own.
  std::shared_ptr<void> owner{};
};

/// The options of `halation render` that have these names.
struct EffectOptions {
  std::vector<std::string> filters{};
  std::uint64_t seed = 0;
  std::optional<double> pixel_scale{};
  /// The output's size. A zero follows from the aspect.
  int width = 0;
  int height = 0;
  std::string depth{};
};

/// What goes with one frame.
struct FrameInputs {
  std::map<std::string, Image> passes{};
  std::int64_t number = 0;  ///< Noise follows it.
  double time = 0;          ///< In seconds. Animation follows it.
};

/// A preset, ready to apply to frames. One call at a time: each uses every core, and concurrent jobs each
/// take their own Effect. A mistake throws UsageError and leaves the Effect as it was.
class Effect {
 public:
  /// `preset` is a name or a JSON file. Empty, only the filters apply.
  explicit Effect(const std::string& preset, const EffectOptions& options = {});
  Effect(Effect&&) noexcept;
  Effect& operator=(Effect&&) noexcept;
  ~Effect();

  /// Sets a parameter of the preset. The next frame is planned anew, so animate with `time` where you can.
  void set(const std::string& parameter, double value);
  /// The same for any value that `--set` takes.
  void set(const std::string& parameter, const std::string& value);

  /// The names of the passes that the preset reads.
  std::vector<std::string> passes() const;

  /// The result has the source's kind of samples, and is RGB, or RGBA if it can be transparent. Its pixels
  /// are those that the `halation` program gives.
  Image render(const Image& source, const FrameInputs& inputs = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The names of the built-in presets, then of the user's own.
std::vector<std::string> presets();

}  // namespace api
}  // namespace halation
