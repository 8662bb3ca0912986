#include <cstring>

#include "halation/halation.h"
#include "preset/renderer.h"
#include "support/catch.h"
#include "support/frames.h"

using namespace halation;
using namespace halation::test;

namespace {

Image image_of(const Frame& frame) {
  return {frame.row(0),
          frame.size.width,
          frame.size.height,
          frame.format.channels(),
          Samples(frame.format.type),
          frame.planes[0].stride};
}

bool holds(const Image& image, const Frame& frame) {
  const Image wanted = image_of(frame);
  return image.width == wanted.width && image.height == wanted.height && image.channels == wanted.channels &&
         image.samples == wanted.samples &&
         std::memcmp(image.pixels, frame.row(0), frame.row_bytes() * frame.size.height) == 0;
}

}  // namespace

TEST_CASE("The library gives the renderer's pixels, with settings, passes, seed and time") {
  const SampleType type = GENERATE(SampleType::u8, SampleType::u16, SampleType::f32);
  PixelFormat format = PixelFormat::rgb(type, type == SampleType::u16);
  if (type == SampleType::f32) format.transfer = Transfer::linear;
  Frame source = random_frame({50, 30}, format, 1);
  source.size.width = 40;  // Leaves gaps between the rows.
  const Frame vignette = random_frame({40, 30}, PixelFormat::grey(), 2);

  Effect effect("limbo", {.filters = {"sharpen"}, .seed = 5, .width = 20});
  effect.set("noise_floor", 0.9);
  effect.set("noise_floor", 0.25);
  const Image result = effect.render(image_of(source), {{{"vignette", image_of(vignette)}}, 3, 0.1});

  Renderer renderer(Look({"limbo", {"sharpen"}, {"noise_floor=0.25"}}), {.seed = 5, .size = {20, 0}});
  CHECK(holds(result, renderer.render(source, format, {{"vignette", vignette}}, {3, 0.1})));
}

TEST_CASE("A mistake throws and leaves the effect usable") {
  const Frame source = random_frame({16, 16}, PixelFormat::rgb(), 1);
  const Image image = image_of(source);
  CHECK_THROWS_AS(Effect("kuipre"), UsageError);
  CHECK_THROWS_AS(Effect("kuiper", {.width = -1}), UsageError);

  Effect effect("limbo");
  CHECK_THROWS_WITH(effect.set("noise_flor", 1), mentions("noise_floor"));
  CHECK_THROWS_AS(effect.set("noise_floor", 7), UsageError);
  CHECK_THROWS_WITH(effect.render(image, {{{"vignete", image}}}), mentions("vignette"));
  CHECK_THROWS_AS(effect.render({}), UsageError);
  CHECK_THROWS_AS(effect.render({image.pixels, 16, 0}), UsageError);
  CHECK_THROWS_AS(effect.render({image.pixels, 16, 16, 3, Samples::u8, 47}), UsageError);
  CHECK(holds(effect.render(image), Renderer(Look({"limbo"})).render(source, source.format)));
}
