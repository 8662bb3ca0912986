#include "compare/case_frames.h"

#include "halation/error.h"
#include "render/clip_source.h"
#include "render/still_loader.h"

namespace halation {
namespace {

Frame render_as_png(Renderer& renderer, const Frame& source, const Passes& passes, Moment moment) {
  const PixelFormat format = still_pixel_format(StillFormat::png, renderer.result_format(source, passes));
  return renderer.render(source, format, passes, moment);
}

Frame render_still(const Case& item) {
  const Recipe& recipe = *item.recipe;
  const Still still = StillLoader(item.look.passes(), *item.pairing).load(item.input, item.input_name);
  Renderer renderer(item.look, recipe.render);
  return render_as_png(renderer, still.frame, still.passes, {0, recipe.time});
}

ClipJob job_of(const Case& item) {
  const Recipe& recipe = *item.recipe;
  ClipJob job{.input = {{item.input}, recipe.passes.layer("source")},
              .fps = recipe.fps.value_or(Rational{30, 1}),
              .frames = recipe.frames.value_or(FrameRange()),
              .time = recipe.time};
  for (const auto& [pass, layer] : recipe.passes.layers) job.passes[pass].layer = layer;
  for (const auto& [pass, source] : recipe.passes.sources) {
    job.passes[pass].files = {item.pairing->find(pass, item.input_name)};
  }
  return job;
}

class RenderedClip {
 public:
  explicit RenderedClip(const Case& item)
      : job_(job_of(item)),
        source_(job_, item.look, /*threads=*/1),
        renderer_(item.look, item.recipe->render) {
    source_.skip_to(job_.frames.first);
  }

  std::optional<Frame> next() {
    if (ended_) return std::nullopt;
    const std::optional<Shot> shot = source_.next();
    if (!shot && !started_) refuse_late_start(source_.name(), job_.frames.first);
    started_ = true;
    ended_ = !shot || shot->frame.index + 1 == job_.frames.end;
    if (!shot) return std::nullopt;
    const ClipFrame& frame = shot->frame;
    return render_as_png(renderer_, frame.picture, shot->passes, {frame.index, job_.time + frame.time});
  }

 private:
  ClipJob job_;
  ClipSource source_;
  Renderer renderer_;
  bool started_ = false;
  bool ended_ = false;
};

}  // namespace

FrameSource frames_of(const Case& item) {
  if (item.input_name.empty()) {
    throw MediaError(item.input.string() +
                     ": no still or clip is there. Check the path, and that the game ran.");
  }
  if (item.is_plain()) return open_media(item.input, item.recipe->frames.value_or(FrameRange()));
  if (!item.is_moving()) return lone_frame([&item] { return render_still(item); });
  return {[clip = std::make_shared<RenderedClip>(item)] { return clip->next(); }, true};
}

}  // namespace halation
