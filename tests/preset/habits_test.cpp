#include "preset/library.h"
#include "support/catch.h"
#include "support/looks.h"
#include "support/scratch.h"

namespace halation::test {
namespace {

Look preset_of(const std::string& json) {
  const Scratch scratch;
  return Look({.preset = scratch.write("look.json", json)});
}

bool is_translucent(const Look& look, const Passes& passes = {}) {
  return Renderer(look).result_format(flat({4, 4}, grey(1)), passes).alpha;
}

}  // namespace

TEST_CASE("filters may be typed in several ways") {
  const Frame source = random_frame({16, 9}, floats, 1);
  const std::pair<const char*, const char*> alike[] = {
      {"vignette:color=#f80", "vignette:color=#ff8800"},
      {"vignette:color=000010", "vignette:color=#000010"},
      {" vignette : reach = 1 :", "vignette:reach=1"},
      {"vignette:reach=time > 1 ? 2 : 1:power=2", "vignette:power=2:reach=1"},
      {"expression:rgb=float alpha = 0.5; time > 1 ? 0 : alpha", "expression:rgb=0.5"}};
  for (const auto& [typed, plain] : alike) {
    CAPTURE(typed);
    CHECK(identical(through(typed, source), through(plain, source)));
  }
}

TEST_CASE("a habit from another tool gets the way to write it here") {
  const std::pair<const char*, const char*> filters[] = {
      {"gaussian_blur=sigma=8", "write gaussian_blur:key=value"},
      {"grain,vignette", "its own -f"},
      {"kuiper", "Write -p kuiper"},
      {"vignette:reach=1:power 2", "vignette:power=2"},
      {"vignette:power", "vignette:power=VALUE"},
      {"vignette:reach=1,power=2", "':' between"},
      {"vignette:reach=0,5", "0.5 with a point"},
      {"gaussian_blur:sigma=8px", "sigma takes 0 to"},
      {"vignette:color=ff8000", "as #ff8000"},
      {"vignette:color=red", "color takes #rrggbb"},
      {"vignette:color=255,128,0", "white at 1"},
      {R"(lut:file=C:\luts\warm.cube)",
       R"(C:\luts\warm.cube: cannot be read (No such file or directory). Separate)"}};
  for (const auto& [filter, message] : filters)
    CHECK_THROWS_WITH(Look({.filters = {filter}}), mentions(message));
  CHECK_THROWS_WITH(Look({.preset = "vignette"}), mentions("Write -f vignette"));
  CHECK_THROWS_WITH(Look({.preset = "kuiper", .settings = {"grain:0.1"}}), mentions("Write grain=VALUE"));

  const std::pair<const char*, const char*> presets[] = {
      {R"({"nodes": [{"type": "grain"},]})", "Remove the comma"},
      {R"({"nodes": [{"type": "grain",}]})", "Remove the comma"},
      {R"({"nodes": [{"type": "grain"} {"type": "grain"}]})", "Add the comma"},
      {R"({"nodes": [{"type": "grain" "size": 2}]})", "Add the comma"},
      {R"({nodes: []})", "double quotes"},
      {"{\"description\": \"caf\xE9\"}", "UTF-8"},
      {R"({"parameters": {"gain": 2}})", R"(Write {"default": 2})"},
      {R"({"nodes": [{"type": "lut", "file": "luts\warm.cube"}]})", "Separate folders with /"},
      {R"({"nodes": [{"type": "lut", "file": "luts\new.cube"}]})", "Separate folders with /"}};
  for (const auto& [json, message] : presets) CHECK_THROWS_WITH(preset_of(json), mentions(message));
}

TEST_CASE("the result has alpha when the look makes some, now, later or from a pass") {
  CHECK(is_translucent(Look({.filters = {"expression:alpha=uv.x"}})));
  CHECK(
      is_translucent(preset_of(R"({"nodes": [{"type": "expression", "alpha": 0, "enabled": "time > 1"}]})")));
  CHECK_FALSE(
      is_translucent(preset_of(R"({"nodes": [{"type": "expression", "alpha": 0, "enabled": false}]})")));
  const Look masked({.filters = {"expression:alpha=mask.a"}});
  CHECK(is_translucent(masked, {{"mask", flat({4, 4}, grey(1), floats_with_alpha)}}));
  CHECK_FALSE(is_translucent(masked, {{"mask", flat({4, 4}, grey(1))}}));
  for (const std::string& name : built_in_preset_names()) CHECK_FALSE(Look({.preset = name}).adds_alpha());
}

TEST_CASE("a depth pass of one value is pointed out once") {
  const auto notes_for = [](const Frame& depth) {
    Renderer renderer(Look({.filters = {"fog"}}));
    for (int i = 0; i < 2; ++i) renderer.render(flat({8, 8}, grey(0)), floats, {{"depth", depth}});
    return renderer.notes();
  };
  const std::vector<std::string> notes = notes_for(flat({8, 8}, grey(1)));
  REQUIRE(notes.size() == 1);
  CHECK_THAT(notes[0], mentions("one value throughout") && mentions("EXR"));
  CHECK(notes_for(grey_pass({8, 8}, [](int x, int y) { return x == 7 && y == 0 ? 2 : 1; })).empty());
}

}  // namespace halation::test
