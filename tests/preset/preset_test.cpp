#include <fmt/core.h>

#include <cstdlib>

#include "halation/error.h"
#include "nodes/node.h"
#include "preset/library.h"
#include "support/catch.h"
#include "support/looks.h"
#include "support/scratch.h"

namespace halation::test {
namespace {

/// Presets written into a folder and rendered on a flat grey of 0.25.
struct Workshop {
  Look load(const std::string& json, const std::vector<std::string>& settings = {}) const {
    scratch.write("look.json", json);
    return Look({.preset = "look.json", .settings = settings, .folder = scratch.path()});
  }
  static double red(const Look& look, double time = 0, const Passes& passes = {}) {
    return pixel(Renderer(look).render(flat({8, 8}, grey(0.25)), floats, passes, {0, time}), 4, 4)[0];
  }

  Scratch scratch;
};

constexpr const char* gain_preset = R"({"version": 1,
  "parameters": {"gain": {"default": 2, "min": 0, "max": 8}, "twice": {"default": "gain * 2"}},
  "nodes": [{"id": "first", "type": "expression", "rgb": "source * gain"}, {"type": "expression", "rgb": "input + twice"}]})";

}  // namespace

TEST_CASE_METHOD(Workshop, "parameters take defaults, settings, earlier parameters and time") {
  CHECK(red(load(gain_preset)) == 4.5);
  CHECK(red(load(gain_preset, {"gain=1"})) == 2.25);
  CHECK(red(load(gain_preset, {"gain=time", "twice=0"}), 3) == 0.75);
  CHECK(red(load(gain_preset, {"amount=0.5"})) == 2.375);
  CHECK(red(Look({.preset = "look.json", .node = "first", .folder = scratch.path()})) == 0.5);
  CHECK_THROWS_WITH(red(load(gain_preset, {"gain=time"}), 9),
                    mentions("--set gain: 9, its value at time 9, is out of range"));
}

TEST_CASE_METHOD(Workshop, "a preset saved with a byte-order mark, CRLF and comments loads") {
  CHECK(red(load("\xEF\xBB\xBF// mine\r\n{\"nodes\": [ /* one */\r\n{\"type\": \"expression\", \"rgb\": "
                 "1}]}\r\n")) == 1);
}

TEST_CASE_METHOD(Workshop, "nodes branch and merge, in any order, and can be switched off") {
  const Look look = load(R"({"nodes": [
    {"id": "sum", "type": "blend", "in": "a", "with": "b", "mode": "add"},
    {"id": "a", "type": "expression", "in": "source", "rgb": "input * 2"},
    {"id": "b", "type": "expression", "in": "source", "rgb": "input * 4"},
    {"type": "expression", "in": "sum", "rgb": "input * 10", "enabled": "time > 1"}]})");
  CHECK(red(look) == 1.5);
  CHECK(red(look, 2) == 15);
}

TEST_CASE_METHOD(Workshop,
                 "a node's id never stands in for a default pass, nor a parameter for a step's own key") {
  CHECK(red(load(R"({"nodes": [{"id": "vignette", "type": "vignette", "power": 0}]})")) == 0.25);
  for (const NodeType& type : node_types()) {
    for (const Parameter& parameter : type.parameters) {
      for (const char* key : {"type", "id", "in", "enabled"}) REQUIRE(parameter.name != key);
    }
  }
}

TEST_CASE_METHOD(Workshop, "a preset runs inside another, with parameters from outside") {
  scratch.write("parts/gain.json", gain_preset);
  const Look look = load(R"({"parameters": {"k": {"default": 3}}, "nodes": [
    {"type": "expression", "rgb": 1}, {"type": "preset", "name": "parts/gain.json", "set": {"gain": "k + 1"}}]})");
  CHECK(red(look) == 12);
  CHECK(look.files().size() == 2);
}

TEST_CASE_METHOD(Workshop, "keyframes, colours and choices are parameters too") {
  const std::string json = R"({"parameters": {
    "level": {"default": {"keyframes": [{"time": 1, "value": 0}, {"time": 3, "value": 1, "ease": "ease_out"}]}},
    "tint": {"default": "#ff0000"}, "how": {"default": "add", "choices": ["add", "multiply"]}},
    "nodes": [{"id": "paint", "type": "expression", "rgb": "tint * level"},
              {"type": "blend", "in": "source", "with": "paint", "mode": "how"}]})";
  CHECK(red(load(json), 2) == 1);
  CHECK(red(load(json, {"tint=0.5,0,0", "how=multiply"}), 5) == 0.125);
  CHECK_THROWS_WITH(load(json, {"how=ad"}), mentions("--set how: 'ad' is not a choice. Did you mean 'add'?"));
}

TEST_CASE_METHOD(Workshop, "lengths scale with the frame's height over the reference height") {
  const Frame source = random_frame({60, 50}, floats, 1);
  const Look look = load(R"({"reference_height": 100, "nodes": [{"type": "gaussian_blur", "sigma": 4}]})");
  CHECK(identical(Renderer(look).render(source, floats), through("gaussian_blur:sigma=2", source)));
  CHECK(identical(Renderer(look, {.pixel_scale = 2}).render(source, floats),
                  through("gaussian_blur:sigma=8", source)));
}

TEST_CASE_METHOD(Workshop, "an optional pass skips its nodes and says so once; a required one is an error") {
  const std::string nodes = R"("nodes": [{"type": "fog", "to": "color", "color": 1}]})";
  const Look optional = load(R"({"passes": {"depth": {"optional": true}}, )" + nodes);
  Renderer renderer(optional);
  for (const int side : {4, 5})
    CHECK(pixel(renderer.render(flat({side, side}, grey(0.25)), floats), 0, 0)[0] == 0.25);
  REQUIRE(renderer.notes().size() == 1);
  CHECK_THAT(renderer.notes()[0], mentions("skips fog without the depth pass"));
  CHECK(red(optional, 0, {{"depth", flat({8, 8}, grey(1000))}}) == 1);

  const Look strict = load("{" + nodes);
  for (const PassUse& use : strict.passes()) CHECK(use.required == (use.name == "depth"));
  CHECK_THROWS_AS(red(strict), UsageError);
}

TEST_CASE_METHOD(Workshop, "a mistake names the file, the place, the value and the nearest name") {
  const std::pair<const char*, const char*> cases[] = {
      {R"({"node": []})", "unknown key 'node'. Did you mean 'nodes'?"},
      {R"([1])", "expected an object"},
      {R"({"version": 2, "future": 1})", "version 2"},
      {R"({"nodes": []})", "no nodes"},
      {R"({"nodes": {}})", "must be a JSON array"},
      {R"({"nodes": [{"type": "blom"}]})", "nodes[0]: unknown node 'blom'. Did you mean 'bloom'?"},
      {R"({"nodes": [{"type": "bloom", "raduis": 3}]})",
       "nodes[0] (bloom): unknown key 'raduis'. Did you mean 'radius'?"},
      {R"({"nodes": [{"type": "bloom", "radius": -3}]})",
       "nodes[0].radius: -3 is out of range. It takes 0 to 2048 pixels."},
      {R"({"nodes": [{"type": "bloom", "radius": "0 / 0"}]})", "nan is out of range"},
      {R"({"nodes": [{"type": "bloom", "radius": "uv.x"}]})", "differs from pixel to pixel"},
      {R"({"nodes": [{"type": "bloom", "radius": null}]})", "nodes[0].radius: null is not"},
      {R"({"nodes": [{"type": "bloom", "tint": [1, 2]}]})", "this is a vec2"},
      {R"({"nodes": [{"type": "bloom", "mode": "gausian"}]})", "Did you mean 'gaussian'?"},
      {R"({"nodes": [{"type": "bloom", "enabled": false, "radius": "x"}]})", "unknown name 'x'"},
      {R"({"nodes": [{"type": "dither", "bits": 2.5}]})", "2.5 is not a whole number"},
      {R"({"nodes": [{"type": "grain", "in": "sorce"}]})",
       "nodes[0].in: there is no node or pass 'sorce'. Did you mean 'source'?"},
      {R"({"nodes": [{"id": "a", "type": "grain", "in": "b"}, {"id": "b", "type": "grain"}]})",
       "cycle: a -> b -> a"},
      {R"({"nodes": [{"id": "a", "type": "expression", "rgb": "a"}]})", "cycle: a -> a"},
      {R"({"nodes": [{"id": "a", "type": "grain"}, {"id": "a", "type": "grain"}]})",
       "nodes[1]: the name 'a' is taken"},
      {R"({"nodes": [{"type": "preset", "name": "look.json"}]})", "presets use each other in a cycle"},
      {R"({"nodes": [{"type": "preset", "name": "psx", "set": {"line": 1}}]})", "Did you mean 'lines'?"},
      {R"({"parameters": {"a": {"default": 5, "max": 2}}, "nodes": [{"type": "grain"}]})",
       "parameters.a: 5 is out of range"},
      {R"({"parameters": {"a": {"min": 5}}, "nodes": [{"type": "grain"}]})", "no \"default\""},
      {R"({"parameters": {"time": {"default": 5}}, "nodes": [{"type": "grain"}]})", "'time' is taken"}};
  for (const auto& [json, message] : cases) {
    CAPTURE(json);
    CHECK_THROWS_AS(load(json), UsageError);
    CHECK_THROWS_WITH(load(json), mentions("look.json") && mentions(message));
  }
}

TEST_CASE("so does a mistake in a flag") {
  const std::pair<LookRequest, const char*> cases[] = {
      {{.preset = "kuipr"}, "Did you mean 'kuiper'?"},
      {{.preset = "kuiper", .settings = {"red_raduis=3"}}, "Did you mean 'red_radius'?"},
      {{.preset = "kuiper", .settings = {"grain=7"}}, "--set grain: 7 is out of range. It takes 0 to 1."},
      {{.preset = "kuiper", .settings = {"grain"}}, "Write grain=VALUE"},
      {{.preset = "kuiper", .node = "rde"}, "Did you mean 'red'?"},
      {{.settings = {"grain=1"}}, "there is no preset"},
      {{.filters = {"gaussian_blur:8"}}, "gaussian_blur:sigma=8"},
      {{.filters = {"gaussian_blur:sigma=1:sigma=2"}}, "given twice"},
      {{.filters = {"gaussian_blur:sigma=1e6"}}, "-f gaussian_blur:sigma: 1000000 is out of range"},
      {{.filters = {"lut"}}, "lut:file=grade.cube"}};
  for (const auto& [request, message] : cases) CHECK_THROWS_WITH(Look(request), mentions(message));
}

TEST_CASE_METHOD(Workshop, "presets that multiply through nesting are refused") {
  scratch.write("p0.json", R"({"nodes": [{"type": "expression"}]})");
  for (int i = 1; i < 14; ++i) {
    const std::string use = fmt::format(R"({{"type": "preset", "name": "p{}.json"}})", i - 1);
    scratch.write(fmt::format("p{}.json", i), fmt::format(R"({{"nodes": [{0}, {0}, {0}, {0}]}})", use));
  }
  CHECK_THROWS_WITH(Look({.preset = "p13.json", .folder = scratch.path()}), mentions("more than 2048 nodes"));
}

TEST_CASE_METHOD(Workshop, "users' presets are found by name, the project's before their own") {
  const auto constant = [](int value) {
    return fmt::format(R"({{"nodes": [{{"type": "expression", "rgb": {}}}]}})", value);
  };
  scratch.write("config/halation/presets/mine.json", constant(1));
  scratch.write("game/.halation/presets/mine.json", constant(2));
  scratch.write("game/shots/keep", "");
  setenv("XDG_CONFIG_HOME", (scratch / "config").c_str(), 1);
  CHECK(red(Look({.preset = "mine", .folder = scratch.path()})) == 1);
  CHECK(red(Look({.preset = "mine", .folder = scratch / "game/shots"})) == 2);
  CHECK(preset_names().back() == "mine");
  unsetenv("XDG_CONFIG_HOME");
}

TEST_CASE("--size scales before the look, unless the look sets the size") {
  const Frame source = random_frame({80, 40}, floats, 2);
  const Frame dithered =
      Renderer(Look({.filters = {"dither:bits=1"}}), {.size = {0, 30}}).render(source, floats);
  CHECK(identical(dithered, through("dither:bits=1", through("resize:height=30", source))));
  CHECK(Renderer(Look({.filters = {"crt:scale=3"}}), {.size = {100, 0}}).output_size(source) ==
        Size{100, 50});
}

TEST_CASE("--split shows the input beside any look") {
  const Frame source = random_frame({80, 40}, floats, 3);
  const Frame result =
      Renderer(Look({.filters = {"expression:rgb=1"}}), {.split = 0.25}).render(source, floats);
  CHECK(pixel(result, 19, 7) == pixel(source, 19, 7));
  CHECK(pixel(result, 21, 7) == grey(1));
}

TEST_CASE("built-in presets look the same at 720p and at 4K", "[large]") {
  const auto scene = [](int scale) {
    const Frame small = defined({320, 180}, [](int x, int y, int c) {
      return std::hypot(x - 200, y - 70) < 12 || y / 2 == 60 ? 1
                                                             : 0.1 + 0.15 * c + 0.2 * ((x / 40 + y / 40) % 2);
    });
    return Renderer(Look({.filters = {fmt::format("resize:scale={}:filter=nearest", scale)}}))
        .render(small, PixelFormat::rgb());
  };
  const Frame hd = scene(4);
  const Frame uhd = scene(12);
  for (const std::string& name : built_in_preset_names()) {
    const Look look({.preset = name});
    if (std::any_of(look.passes().begin(), look.passes().end(),
                    [](const PassUse& use) { return use.required; }))
      continue;
    const auto thumbnail = [&](const Frame& frame) {
      return through("resize:height=30:filter=area", Renderer(look).render(frame, PixelFormat::rgb()));
    };
    CAPTURE(name);
    CHECK(worst_difference(thumbnail(hd), thumbnail(uhd)) < 10);
  }
}

TEST_CASE("the crt preset's scanlines do not beat against the pixel grid") {
  for (const int height : {480, 717, 1080}) {
    const Frame tube =
        Renderer(Look({.preset = "crt"})).render(flat({height * 4 / 3, height}, grey(0.5)), floats);
    const Frame smooth = through("gaussian_blur:sigma=5", tube);
    const double middle = pixel(smooth, height * 2 / 3, height / 2)[0];
    for (int y = height / 8; y < height * 7 / 8; ++y)
      REQUIRE(pixel(smooth, height / 4, y)[0] == Approx(middle).margin(1.0 / 255));
  }
}

}  // namespace halation::test
