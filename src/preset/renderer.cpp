#include "preset/renderer.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <tuple>
#include <utility>

#include "engine/conversion.h"
#include "engine/executor.h"
#include "nodes/blending.h"
#include "preset/lowering.h"

namespace halation {
namespace {

/// All of the inputs that a plan depends on: the frame's shape first, then the passes'.
using Shapes = std::vector<std::tuple<std::string, Size, PixelFormat>>;

Shapes shapes_of(const Frame& source, const Passes& passes) {
  Shapes shapes = {{"", source.size, source.format}};
  for (const auto& [name, frame] : passes) shapes.emplace_back(name, frame.size, frame.format);
  return shapes;
}

/// `wanted` with a zero side filled in from the aspect of `natural`.
Size completed(Size wanted, Size natural) {
  if (wanted == Size{}) return natural;
  const auto side = [](int given, double derived) {
    return given > 0 ? given : std::max(1LL, std::llround(derived));
  };
  const double aspect = double(natural.width) / natural.height;
  const auto width = side(wanted.width, wanted.height * aspect);
  const auto height = side(wanted.height, wanted.width / aspect);
  if (!size_is_allowed(width, height)) throw UsageError("--size: " + size_refusal(width, height));
  return {static_cast<int>(width), static_cast<int>(height)};
}

/// A look in a graph, for inputs of one shape.
struct Lowered {
  std::unique_ptr<Graph> graph;
  Picture picture;
  std::vector<std::string> sources;
  std::vector<RangeCheck> checks;
  std::vector<std::function<std::string()>> notes;
};

}  // namespace

struct Renderer::State {
  State(Look what, RenderOptions how)
      : look(std::move(what)), options(std::move(how)), depth(options.depth), executor(options.profile) {}

  /// With the frame first scaled to `start`.
  Lowered lower_from(Size start, const Frame& source, const Passes& passes, Clock clock) const {
    auto graph = std::make_unique<Graph>(clock);
    Session session(*graph, look.definition().assets, passes);
    session.depth = depth;
    session.pixel_scale = options.pixel_scale;
    session.frame_size = source.size;
    Picture unpacked = unpack_color(*graph, 0, source.size, source.format);
    if (is_opaque) unpacked.alpha = 1;
    session.original = resized(*graph, unpacked, start, AxisMap::Filter::bicubic);
    Picture picture = lower_look(look.definition(), session, options.seed);
    if (options.split) {
      const double divider = std::max(1.0, std::round(picture.size.width / 640.0)) / picture.size.width;
      picture = split_view({*graph, picture.size}, fitted(*graph, session.original, picture.size), picture,
                           *options.split, *options.split < 1 ? divider : 0);
    }
    return {std::move(graph), picture, session.sources, session.checks, session.notes};
  }

  /// Scaling comes first, so that grain, dither and scanlines land on the output's own pixels. Only a look
  /// that changes the size itself is scaled afterwards.
  Lowered lower(const Frame& source, const Passes& passes, Clock clock) const {
    if (!size_is_allowed(source.size.width, source.size.height)) {
      throw UsageError(size_refusal(source.size.width, source.size.height));
    }
    Lowered natural = lower_from(source.size, source, passes, clock);
    const Size wanted = completed(options.size, natural.picture.size);
    if (wanted == natural.picture.size) return natural;
    Lowered result =
        natural.picture.size == source.size ? lower_from(wanted, source, passes, clock) : std::move(natural);
    result.picture = resized(*result.graph, result.picture, wanted, AxisMap::Filter::bicubic);
    return result;
  }

  void plan(const Frame& source, const Passes& passes, const PixelFormat& format, Clock clock) {
    Shapes shapes = shapes_of(source, passes);
    // Many screenshots carry an alpha channel that says nothing, and filtering by it would double the work.
    const bool was_opaque = std::exchange(
        is_opaque, !look.is_plain() && source.planes[0].data != nullptr && !is_translucent(source));
    if (shapes == planned_for && format == planned_format && is_opaque == was_opaque &&
        executor.plan()->graph->holds_at(clock)) {
      return;
    }
    const auto start = std::chrono::steady_clock::now();
    planned_for.clear();
    current = lower(source, passes, clock);
    if (look.is_plain() && !options.split && format == source.format && current.picture.size == source.size) {
      pack_copy(*current.graph, 0, source.size, format);
    } else {
      pack_color(*current.graph, current.picture, format);
    }
    executor.load(std::move(current.graph));
    planned_for = std::move(shapes);
    planned_format = format;
    planning += std::chrono::steady_clock::now() - start;
  }

  void run(const Frame& source, const Passes& passes, const Frame& output, Clock clock) {
    if (output.size != current.picture.size) {
      throw UsageError(fmt::format(
          "the look's size changes from {}x{} to {}x{} at time {}. Fix it with --size.", output.size.width,
          output.size.height, current.picture.size.width, current.picture.size.height, clock.time));
    }
    for (const RangeCheck& check : current.checks) check.enforce(clock);
    std::vector<const Frame*> sources = {&source};
    for (const std::string& name : current.sources) sources.push_back(&passes.at(name));
    executor.run(sources, output, clock);
    for (const auto& text : std::exchange(current.notes, {})) note(text());
    // Later in a clip, the camera may well see nothing but sky.
    if (clock.frame == 0 && std::ranges::count(current.sources, "depth") > 0)
      note(flat_depth_note(passes.at("depth")));
  }

  void note(std::string text) {
    if (!text.empty() && std::ranges::count(notes, text) == 0) notes.push_back(std::move(text));
  }

  Look look;
  RenderOptions options;
  DepthEncoding depth;
  Executor executor;
  Lowered current;  ///< Its graph belongs to the executor's plan.
  Shapes planned_for;
  PixelFormat planned_format;
  bool is_opaque = false;
  std::chrono::duration<double> planning{};
  std::vector<std::string> notes;
};

namespace {

Clock clock_of(Moment moment) { return {static_cast<float>(moment.frame), static_cast<float>(moment.time)}; }

}  // namespace

Renderer::Renderer(Look look, RenderOptions options)
    : state_(std::make_unique<State>(std::move(look), std::move(options))) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

Size Renderer::output_size(const Frame& source, const Passes& passes) {
  const bool is_planned = shapes_of(source, passes) == state_->planned_for;
  return is_planned ? state_->current.picture.size : state_->lower(source, passes, {}).picture.size;
}

PixelFormat Renderer::result_format(const Frame& source, const Passes& passes) {
  PixelFormat format = source.format;
  format.alpha |= state_->look.adds_alpha();
  if (format.alpha || passes.empty()) return format;
  const bool is_planned = shapes_of(source, passes) == state_->planned_for;
  format.alpha =
      !(is_planned ? state_->current.picture : state_->lower(source, passes, {}).picture).alpha.is(1);
  return format;
}

Frame Renderer::render(const Frame& source, const PixelFormat& format, const Passes& passes, Moment moment) {
  state_->plan(source, passes, format, clock_of(moment));
  Frame output = Frame::allocate(state_->current.picture.size, format);
  state_->run(source, passes, output, clock_of(moment));
  return output;
}

void Renderer::render_into(const Frame& source, const Frame& output, const Passes& passes, Moment moment) {
  state_->plan(source, passes, output.format, clock_of(moment));
  state_->run(source, passes, output, clock_of(moment));
}

const std::vector<std::string>& Renderer::notes() const { return state_->notes; }

std::vector<StageTime> Renderer::profile() const {
  std::vector<StageTime> stages = {{"planning", state_->planning.count()}};
  for (const auto& [name, seconds] : state_->executor.times()) stages.push_back({name, seconds});
  std::stable_sort(stages.begin(), stages.end(),
                   [](const auto& a, const auto& b) { return a.seconds > b.seconds; });
  return stages;
}

std::string Renderer::describe_plan(const Frame& source, const PixelFormat& format, const Passes& passes) {
  state_->plan(source, passes, format, {});
  return state_->executor.plan()->describe();
}

}  // namespace halation
