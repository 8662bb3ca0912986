#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "image/frame.h"
#include "preset/look.h"

namespace halation {

struct RenderOptions {
  std::uint64_t seed = 0;
  std::optional<double> pixel_scale;
  /// The output's size. A zero side follows from the aspect; two zeros keep the look's own size.
  Size size;
  /// Shows the input left of this fraction of the width.
  std::optional<double> split;
  /// How the depth pass is encoded, as typed after --depth: `reversed:near=0.05:far=4000`. Empty goes by its
  /// format.
  std::string depth;
  /// Measures each stage for Renderer::profile().
  bool profile = false;
};

/// Where a frame lies in its clip. Noise follows the number, animation the time.
struct Moment {
  std::int64_t frame = 0;
  double time = 0;
};

struct StageTime {
  std::string name;
  double seconds = 0;  ///< Summed over threads and frames.
};

/// Applies a look to frames, on all of oneTBB's threads. It plans again only when a size, a format or an
/// animated length changes. One call at a time: concurrent jobs each take their own Renderer.
///
/// Inputs may have any PixelFormat; outputs any whose transfer is `display`, or `linear` for f32. An output
/// without alpha shows a transparent picture over black. A missing pass or a setting out of range throws
/// UsageError.
class Renderer {
 public:
  explicit Renderer(Look look = Look(), RenderOptions options = {});
  Renderer(Renderer&&) noexcept;
  Renderer& operator=(Renderer&&) noexcept;
  ~Renderer();

  /// The size that render() gives. Only the inputs' sizes and formats are read.
  Size output_size(const Frame& source, const Passes& passes = {});
  /// The source's format, with alpha if the result can be transparent: what to choose the output's format by.
  PixelFormat result_format(const Frame& source, const Passes& passes = {});

  Frame render(const Frame& source, const PixelFormat& format, const Passes& passes = {}, Moment moment = {});
  /// Fills `output`, which has output_size(), in its own format.
  void render_into(const Frame& source, const Frame& output, const Passes& passes = {}, Moment moment = {});

  /// What the user should hear once, such as an effect skipped for want of an optional pass.
  const std::vector<std::string>& notes() const;
  std::vector<StageTime> profile() const;
  /// The plan for such frames, as text. No pixels are read.
  std::string describe_plan(const Frame& source, const PixelFormat& format, const Passes& passes = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// `frame` in another format, with the engine's own colour conversion.
inline Frame convert(const Frame& frame, const PixelFormat& format) {
  return frame.format == format ? frame : Renderer().render(frame, format);
}

}  // namespace halation
