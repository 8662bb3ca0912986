#include <fmt/core.h>

#include "cli/studio.h"

using namespace halation;
using namespace halation::test;

TEST_CASE_METHOD(Studio, "a mistake in a flag exits 2 and names the value and the remedy") {
  put_noise("a.png");
  const auto [arguments, value, remedy] = GENERATE(table<std::string, std::string, std::string>({
      {"--presett psx", "'--presett'", "'--preset'"},
      {"-p kuipr", "'kuipr'", "'kuiper'"},
      {"-p psx -p limbo", "'limbo'", "Keep one"},
      {"-p ''", "--preset", "empty"},
      {"--seed", "--seed", "missing"},
      {"--seed 1.5", "'1.5'", "whole number"},
      {"--time nan", "'nan'", "number"},
      {"--split 2", "'2'", "0 to 1"},
      {"--threads 0", "'0'", "1 to"},
      {"--simd avx9000", "'avx9000'", "Did you mean"},
      {"--size 640", "'640'", "WxH"},
      {"--size 0x10", "'0x10'", "WxH"},
      {"--shard 0/2", "'0/2'", "K/N"},
      {"--shard 3/2", "'3/2'", "K/N"},
      {"--ext pngg", "'pngg'", "'png'"},
      {"--pass depth", "'depth'", "name=value"},
      {"--pass depth=a.png", "'depth'", "reads none"},
      {"--quality 80", "--quality", "JPEG"},
      {"--crf 20", "--crf", "--duration"},
      {"-y --skip-existing", "--skip-existing", "Keep one"},
      {"--overwrite=no", "no", "takes no value"},
  }));
  const Outcome outcome = expect(2, "halation render a.png -o out.png " + arguments);
  CHECK_THAT(outcome.err, mentions(value) && mentions(remedy));
  CHECK(outcome.out.empty());
  CHECK(files(".") == Names{"a.png"});
}

TEST_CASE_METHOD(Studio, "a command line of the wrong shape exits 2 with the usage") {
  CHECK_THAT(expect(2, "halation").err, mentions("Commands:"));
  CHECK_THAT(expect(2, "halation rendr").err, mentions("'render'"));
  CHECK_THAT(expect(2, "halation render -o x.png").err, mentions("INPUT is missing"));
  CHECK_THAT(expect(2, "halation render a.png").err, mentions("--output OUTPUT is missing"));
  CHECK_THAT(expect(2, "halation bench a.png b.png").err, mentions("'b.png' is one argument too many"));
}

TEST_CASE_METHOD(Studio, "the options of render reach the picture") {
  const Frame input = put_noise("a.png", 1, {64, 32});
  const auto rendered = [&](const std::string& arguments) {
    expect(0, "halation render a.png -y -o out.png " + arguments);
    return picture("out.png");
  };
  CHECK(rendered("--size 32x").size == Size{32, 16});
  CHECK(rendered("--size x64").size == Size{128, 64});
  CHECK(rendered("--size 10X20").size == Size{10, 20});
  CHECK(identical(rendered("-f grain --seed 3"), rendered("-f grain --seed=3")));
  CHECK_FALSE(identical(rendered("-f grain --seed 3"), rendered("-f grain --seed 4")));
  CHECK(
      identical(rendered("-f gaussian_blur:sigma=1 --pixel-scale 3"), rendered("-f gaussian_blur:sigma=3")));
  CHECK(255 * pixel(rendered("-f 'expression:rgb=vec3(-time)' --time -0.2"), 0, 0)[0] == Approx(51));

  const Frame split = rendered("-f 'expression:rgb=vec3(1)' --split 0.5");
  CHECK(pixel(split, 8, 8) == pixel(input, 8, 8));
  CHECK(pixel(split, 56, 8)[0] == 1);

  expect(0, "halation render a.png -o rough.jpg --quality 20 && halation render a.png -o fine.jpg");
  CHECK(read("rough.jpg").size() < read("fine.jpg").size());
  CHECK_THAT(expect(0, "halation render a.png -p limbo -o timed.png --profile").err,
             mentions("decoding") && mentions("encoding") && mentions("total"));
}

TEST_CASE_METHOD(Studio, "bench reports its frames as text and as JSON") {
  put_noise("a.png");
  CHECK_THAT(expect(0, "halation bench a.png --frames 3 -p psx --threads 3").out,
             mentions("median ") && mentions("mean ") && mentions("3 frames of 48x32 rgb8, 3 threads"));
  CHECK_THAT(
      expect(
          0,
          "halation bench a.png --frames 2 -f vignette --input-size 96x --format yuv420p10 --json --profile")
          .out,
      mentions("\"height\": 64") && mentions("\"median_ms\"") && mentions("\"stages\""));
  CHECK_THAT(expect(2, "halation bench a.png --format rgb9").err, mentions("'rgb8'"));
}

TEST_CASE_METHOD(Studio, "a sheet's cells are what render gives, each above its label") {
  put_noise("a.png", 1, {160, 90});
  // Cells lie 8 pixels apart.
  const auto shows = [&](int column, const std::string& arguments) {
    expect(0, "halation render a.png -y -o cell.png " + arguments);
    Frame cell = picture("sheet.png");
    cell.planes[0].data = cell.row(8) + 3 * (8 + 168 * column);
    cell.size = {160, 90};
    return worst_difference(cell, picture("cell.png")) == 0;
  };
  const std::string sheet = "halation sheet a.png --columns 99 -y -o sheet.png ";

  SECTION("a range") {
    expect(0, sheet + "-f gaussian_blur --vary sigma=1:2:3");
    CHECK(shows(1, "-f gaussian_blur:sigma=1.5"));
    CHECK(shows(2, "-f gaussian_blur:sigma=2"));
    const Frame whole = picture("sheet.png");
    CHECK(whole.size.width == 8 + 3 * 168);
    int inked = 0;
    for (int x = 8; x < 168; ++x) inked += pixel(whole, x, 98 + 12)[0] > 0.5 ? 1 : 0;
    CHECK(inked > 8);
  }
  SECTION("a list") {
    expect(0, sheet + "-p kuiper --vary grain=0,0.9");
    CHECK(shows(1, "-p kuiper --set grain=0.9"));
    CHECK_THAT(expect(2, sheet + "-p kuiper --vary grian=0,1").err, mentions("'grain'"));
  }
  SECTION("stages") {
    write("two.json",
          R"({"version": 1, "nodes": [{"id": "soft", "type": "gaussian_blur"}, {"type": "vignette"}]})");
    expect(0, sheet + "-p two.json --stages");
    CHECK(shows(0, ""));
    CHECK(shows(1, "-p two.json --node soft"));
    CHECK(shows(2, "-p two.json"));
  }
  SECTION("all presets whose passes are at hand") {
    write("config/halation/presets/needy.json",
          R"({"version": 1, "passes": {"sky": {}}, "nodes": [{"type": "expression", "rgb": "sky.rgb"}]})");
    const std::string with_own = "XDG_CONFIG_HOME=$PWD/config " + sheet;
    CHECK_THAT(expect(0, with_own).err, mentions("left out needy, which needs --pass sky="));
    CHECK(shows(0, ""));
    const int width = picture("sheet.png").size.width;
    CHECK_THAT(expect(0, with_own + "--pass sky=a.png").err, !mentions("needy"));
    CHECK(picture("sheet.png").size.width > width);
  }
  CHECK_THAT(expect(2, "halation sheet a.png -p psx -y -o a.png").err, mentions("never replaced"));
}

TEST_CASE_METHOD(Studio, "help, the man page and the docs come from the same tables") {
  CHECK_THAT(expect(0, "halation --version").out, mentions("halation 0."));
  CHECK_THAT(expect(0, "halation render --help").out, mentions("--skip-existing") && mentions("Examples:"));
  CHECK(expect(0, "halation help bench").out == expect(0, "halation bench -h").out);
  CHECK(expect(0, "halation render --simd list").out == expect(0, "halation --simd list").out);
  CHECK_THAT(expect(0, "halation manual").out,
             mentions(".TH HALATION 1") && mentions("\\-\\-skip\\-existing"));
  INFO("To bring the page up to date: build/halation manual --markdown > docs/commands.md");
  CHECK(expect(0, "halation manual --markdown | diff - '" HALATION_SOURCE_DIR "/docs/commands.md' >&2")
            .out.empty());
}

TEST_CASE_METHOD(Studio, "bash completes commands, options and values") {
  const auto completed = [&](const std::string& words) {
    return expect(0,
                  fmt::format(
                      "source <(halation completion bash); COMP_WORDS=(halation {}); "
                      "COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _halation halation; echo ${{COMPREPLY[*]}}",
                      words))
        .out;
  };
  CHECK(completed("ren") == "render\n");
  CHECK(completed("render a.png --skip") == "--skip-existing\n");
  CHECK(completed("render -p kui") == "kuiper\n");
  CHECK(completed("render -f gauss") == "gaussian_blur\n");
  CHECK(completed("bench --format rgba") == "rgba16 rgba8\n");
  CHECK(completed("render -o ''") == "\n");
  CHECK_THAT(expect(2, "halation completion fishh").err, mentions("'fish'"));
}
