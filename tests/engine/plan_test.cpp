#include <fmt/core.h>

#include <random>

#include "support/catch.h"
#include "support/looks.h"
#include "support/scratch.h"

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

TEST_CASE("equal blurs are computed once") {
  const auto stages = [](const std::string& type, const std::string& formula) {
    const Scratch scratch;
    const std::string preset = fmt::format(
        R"({{"version": 1, "nodes": [{{"id": "a", "type": "{0}"}}, {{"id": "b", "type": "{0}", "in": "source"}},
            {{"type": "expression", "rgb": "{1}"}}]}})",
        type, formula);
    return count(plan_of({.preset = scratch.write("twice.json", preset).string()}), "<-");
  };
  for (const char* type : {"gaussian_blur", "radial_blur", "edge_blur"}) {
    CAPTURE(type);
    CHECK(stages(type, "a * b") == stages(type, "a * a"));
  }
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
                                     {"expression:rgb=source + sqrt(uv.x - uv.y)", "pack_offset"},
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

TEST_CASE("blurs of 8-bit pictures in fixed point give what floats give") {
  std::mt19937 random(11);
  const auto upto = [&](int most) { return 1 + int(random() % most); };
  for (int trial = 0; trial < 120; ++trial) {
    const std::string filters[] = {
        fmt::format("gaussian_blur:sigma={}", upto(400) / 10.0),
        fmt::format("edge_blur:sigma={}", upto(20)),
        fmt::format("directional_blur:length={}:angle={}", upto(200), upto(360)),
        fmt::format("radial_blur:radius={}:directions={}:steps={}", upto(60), upto(40), upto(16)),
        fmt::format("radial_blur:radius={}:directions={}:sigma={}", upto(300), 59 + upto(40),
                    (upto(5) - 1) / 8.0),
        fmt::format("radial_blur:radius={}:draft=true", upto(300))};
    const std::string& filter = filters[trial % std::size(filters)];
    const Size size = {upto(330), upto(150)};
    const int block = upto(40);
    const Frame noise = random_frame(size, PixelFormat::rgb(), trial);
    // Noise, the hardest edges, and flat colours from the darkest up.
    const Frame source = painted(size, PixelFormat::rgb(), [&](int x, int y) {
      return Rgba{pixel(noise, x, y)[0], double((x / block + y / block) % 2), trial / 255.0, 1};
    });
    CAPTURE(filter, size.width, size.height);
    REQUIRE(worst_difference(through(filter, source), through(filter, convert(source, floats))) < 0.35);
  }
}

TEST_CASE("fixed point is only for pictures that it loses nothing of") {
  const auto is_fixed = [](const std::string& before, const PixelFormat& format) {
    const Look look({.filters = {before, "gaussian_blur:sigma=9"}});
    return count(Renderer(look).describe_plan({{640, 360}, format}, format), "16-bit") > 0;
  };
  CHECK(is_fixed("luminance", PixelFormat::rgb()));
  CHECK(is_fixed("directional_blur", {.model = ColorModel::yuv}));
  CHECK_FALSE(is_fixed("luminance", PixelFormat::rgb(SampleType::u16)));
  CHECK_FALSE(is_fixed("luminance", floats));
  for (const char* formula :
       {"source * 2", "source * 0.01", "source - source.gbr", "source + 0.5", "source * source"})
    CHECK_FALSE(is_fixed(std::string("expression:rgb=") + formula, PixelFormat::rgb()));
}

TEST_CASE("a draft blurs a masked picture in fixed point, unless it is translucent") {
  const LookRequest request = {.preset = "positron"};
  CHECK_THAT(plan_of(request), mentions("16-bit"));
  for (const bool alpha : {false, true}) {
    const Frame source = random_frame({120, 70}, PixelFormat::rgb(SampleType::u8, alpha), 3);
    const auto rendered = [&](const Frame& frame) {
      return Renderer(Look(request)).render(frame, floats_with_alpha);
    };
    CHECK(worst_difference(rendered(source), rendered(convert(source, alpha ? floats_with_alpha : floats))) <
          (alpha ? 0.01 : 0.35));
  }
}

TEST_CASE("rendering into part of a frame leaves the rest alone") {
  const Frame source = random_frame({200, 90}, PixelFormat::rgb(), 1);
  Renderer renderer(Look({.filters = {"vignette"}}));
  const Frame expected = renderer.render(source, source.format);
  for (const int width : {200, 203}) {
    const Frame whole = flat({width, 92}, grey(1), source.format);
    Frame inner = whole;
    inner.size = source.size;
    inner.planes[0].data = whole.row(1);
    renderer.render_into(source, inner);
    CHECK(identical(whole, painted(whole.size, source.format, [&](int x, int y) {
                      return x < 200 && y > 0 && y < 91 ? pixel(expected, x, y - 1) : grey(1);
                    })));
  }
}

TEST_CASE("one translucent pixel is found wherever it lies") {
  for (const SampleType type : {SampleType::u8, SampleType::u16, SampleType::f32}) {
    for (const PixelFormat& format : {PixelFormat::grey(type, true), PixelFormat::rgb(type, true)}) {
      const Size size = {19, 2};
      for (int place = 0; place <= size.pixels(); ++place) {
        const Frame frame = painted(size, format, [&](int x, int y) {
          return Rgba{0.5, 0.5, 0.5, y * size.width + x == place ? 0.997 : 1};
        });
        REQUIRE(is_translucent(frame) == (place < size.pixels()));
      }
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
