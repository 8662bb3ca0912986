#include <random>

#include "support/catch.h"
#include "support/looks.h"

namespace halation::test {
namespace {

std::string plan_of(const LookRequest& request) {
  return Renderer(Look(request)).describe_plan({{1920, 1080}, PixelFormat::rgb()}, PixelFormat::rgb());
}

int count(const std::string& text, const std::string& part) {
  int found = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; ++at) ++found;
  return found;
}

}  // namespace

TEST_CASE("per-pixel nodes fuse into one program") {
  const std::string plan =
      plan_of({.filters = {"color_correct:contrast=2", "grain", "vignette", "quantize"}});
  CHECK(count(plan, "<-") == 1);
}

TEST_CASE("channels that nothing reads are not filtered") {
  const int all = count(plan_of({.filters = {"gaussian_blur:sigma=2", "vignette"}}), "column filter");
  CHECK(all == 3);
  CHECK(count(plan_of({.filters = {"gaussian_blur:sigma=2", "expression:rgb=source * vec3(1, 0, 0)"}}),
              "column filter") == 1);
  CHECK(count(plan_of({.filters = {"luminance", "gaussian_blur:sigma=2"}}), "column filter") == 1);
}

TEST_CASE("a shifted sample streams, and only a warp keeps whole planes") {
  CHECK(count(plan_of({.filters = {"expression:rgb=texture(source, uv + 0.002)"}}), "\nphase") == 1);
  CHECK(count(plan_of({.filters = {"expression:rgb=texture(source, uv.yx)"}}), "\nphase") == 2);
}

TEST_CASE("any chain of nodes gives what its nodes give one by one") {
  const std::vector<std::string> filters = {"gaussian_blur:sigma=1",
                                            "gaussian_blur:sigma=9",
                                            "radial_blur:radius=20",
                                            "directional_blur:angle=70:length=30",
                                            "resize:scale=0.7",
                                            "resize:scale=1.6",
                                            "bloom:radius=20",
                                            "sharpen",
                                            "vignette",
                                            "lens_distortion",
                                            "chromatic_aberration:angle=80",
                                            "pixelate:size=3",
                                            "edge_blur",
                                            "expression:rgb=texture(source, 1 - uv).gbr"};
  std::mt19937 random(5);
  for (int trial = 0; trial < 25; ++trial) {
    const Frame source = random_frame({int(1 + random() % 300), int(1 + random() % 300)}, floats, trial);
    LookRequest chain;
    Frame stepwise = source;
    for (int i = 0; i < 4; ++i)
      stepwise = through(chain.filters.emplace_back(filters[random() % filters.size()]), stepwise);
    CAPTURE(chain.filters, source.size.width, source.size.height);
    REQUIRE(identical(Renderer(Look(chain)).render(source, floats), stepwise));
  }
}

TEST_CASE("the 8-bit shortcuts give what floats give, rounded") {
  for (const auto& [filter, step] : {std::pair("gaussian_blur:sigma=0.3", "8-bit blur"),
                                     {"gaussian_blur:sigma=2.7", "8-bit blur"},
                                     {"grain:amount=0.7", "pack_offset"},
                                     {"expression:rgb=source + (uv.x - 0.5) * 9", "pack_offset"},
                                     {"luminance", "pack_grey"}}) {
    CAPTURE(filter);
    const LookRequest request = {.filters = {filter}};
    CHECK_THAT(plan_of(request), mentions(step));
    for (const Size size : {Size{1, 1}, {5, 9}, {22, 3}, {43, 20}, {301, 7}}) {
      const Frame source = random_frame(size, PixelFormat::rgb(), size.width);
      const Frame exact = mapped(through(filter, source), [](double value, int) { return unit(value); });
      CHECK(worst_difference(Renderer(Look(request)).render(source, source.format), exact) < 0.6);
    }
  }
}

TEST_CASE("an opaque alpha channel changes no colour, and one that is replaced does not come back") {
  const PixelFormat rgba = PixelFormat::rgb(SampleType::u8, true);
  const Frame rgb = random_frame({90, 60}, PixelFormat::rgb(), 1);
  const Frame translucent = random_frame(rgb.size, rgba, 2);
  for (const char* filter : {"gaussian_blur:sigma=2", "gaussian_blur:sigma=9", "bloom"}) {
    const Look look({.filters = {filter}});
    Renderer renderer(look);
    CHECK(worst_difference(renderer.render(convert(rgb, rgba), rgba),
                           Renderer(look).render(rgb, rgb.format)) == 0);
    CHECK(identical(renderer.render(translucent, rgba), Renderer(look).render(translucent, rgba)));
    CHECK_FALSE(is_translucent(
        Renderer(Look({.filters = {"expression:alpha=1", filter}})).render(translucent, rgba)));
  }
}

TEST_CASE("a frame does not depend on those rendered before it") {
  const Look look({.filters = {"gaussian_blur:sigma=1 + 3 * time", "grain", "vignette:flicker=0.3"}});
  Renderer reused(look);
  for (const int i : {3, 0, 0, 5, 1}) {
    const Frame source = random_frame({90 + i % 2, 60}, PixelFormat::rgb(), i);
    const Moment moment = {i, i * 0.4};
    CHECK(identical(reused.render(source, floats, {}, moment),
                    Renderer(look).render(source, floats, {}, moment)));
  }
}

}  // namespace halation::test
