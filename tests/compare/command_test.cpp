#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "media/still/still.h"
#include "support/catch.h"
#include "support/frames.h"
#include "support/scratch.h"

using namespace halation;
using namespace halation::test;
namespace fs = std::filesystem;

namespace {

/// A folder with ways to make pictures and clips in it, and to run commands on them.
struct Project : Scratch {
  /// The pixel at (5, 7) is `nudge` levels redder than in the others of this seed.
  void picture(const std::string& name, int nudge = 0, unsigned seed = 1, Size size = {48, 32}) const {
    const Frame frame = random_frame(size, PixelFormat::rgb(), seed);
    frame.row(7)[3 * 5] = 100 + nudge;
    write_still(*this / name, frame, StillFormat::png);
  }
  /// A frame for each nudge, as Y4M.
  void clip(const std::string& name, const std::vector<int>& nudges) const {
    std::string bytes = "YUV4MPEG2 W16 H16 F30:1 Ip A1:1 C420jpeg\n";
    for (const int nudge : nudges) bytes += "FRAME\n" + std::string(1, 60 + nudge) + std::string(383, 120);
    write(name, bytes);
  }
  void suite(const std::string& cases, const std::string& more = "") const {
    write("suite.json", R"({"version": 1, )" + more + R"("cases": [)" + cases + "]}");
  }
  /// Requires the exit status, and returns all that was printed.
  std::string expect(int status, const std::string& arguments) const {
    const Outcome outcome = run("halation " + arguments);
    INFO(arguments << "\n" << outcome.out << outcome.err);
    REQUIRE(outcome.status == status);
    return outcome.out + outcome.err;
  }
  nlohmann::json report(int status, const std::string& arguments) const {
    expect(status, arguments + " --json report.json");
    return nlohmann::json::parse(read("report.json"));
  }
};

}  // namespace

TEST_CASE_METHOD(Project, "compare gives a status for equal, different and unreadable stills") {
  picture("a.png");
  picture("same.png");
  picture("b.png", 1);
  picture("small.png", 0, 1, {48, 31});
  write("cut.png", read("a.png").substr(0, 900));
  expect(0, "compare a.png same.png");
  expect(0, "compare - same.png < a.png");
  CHECK_THAT(expect(1, "compare a.png b.png"), mentions("1 at x=5 y=7"));
  CHECK_THAT(expect(1, "compare small.png a.png --max-percent 100"), mentions("48x31, expected 48x32"));
  CHECK_THAT(expect(3, "compare cut.png cut.png"), mentions("cut.png"));
  CHECK_THAT(expect(3, "compare a.png absent.png"), mentions("absent.png"));
  expect(0, "compare a.png b.png --max-difference 1");
  expect(1, "compare a.png b.png --max-difference 0.99");
  expect(2, "compare a.png b.png --min-ssim 99");
  expect(2, "compare a.png .");
}

TEST_CASE_METHOD(Project, "compare leaves out rectangles and masks") {
  picture("a.png");
  picture("b.png", 9);
  expect(0, "compare a.png b.png --ignore 5,7,1,1");
  expect(1, "compare a.png b.png --ignore 0,0,5,32 --ignore 6,0,50,32");
  expect(2, "compare a.png b.png --ignore 5,7,1");
  const auto mask = [&](Rgba ink, Rgba paper, int column, Size size = {48, 32}) {
    const auto paint = [&](int x, int) { return x == column ? ink : paper; };
    write_still(*this / "mask.png", painted(size, PixelFormat::rgb(SampleType::u8, true), paint),
                StillFormat::png);
    return "compare a.png b.png --mask mask.png";
  };
  expect(0, mask({1, 1, 1, 1}, {0, 0, 0, 1}, 5));
  expect(1, mask({1, 1, 1, 1}, {0, 0, 0, 1}, 6));
  expect(0, mask({0, 0, 0, 1}, {1, 1, 1, 0}, 5));
  expect(1, mask({0, 0, 0, 1}, {1, 1, 1, 0}, 6));
  CHECK_THAT(expect(2, mask({1, 1, 1, 1}, {0, 0, 0, 1}, 5, {8, 8})), mentions("8x8"));
}

TEST_CASE_METHOD(Project, "compare agrees with FFmpeg's PSNR") {
  picture("a.png");
  picture("b.png", 0, 2);
  const std::string log = run("ffmpeg -i a.png -i b.png -lavfi psnr -f null -").err;
  const double outside = std::stod(log.substr(log.find("average:") + 8));
  CHECK(report(1, "compare a.png b.png")["cases"][0]["figures"]["psnr"].get<double>() == Approx(outside));
}

TEST_CASE_METHOD(Project, "compare names the first and the worst frame of a clip") {
  clip("a.y4m", {0, 0, 0, 0, 0});
  clip("b.y4m", {0, 1, 0, 9, 2});
  clip("short.y4m", {0, 0, 0, 0});
  expect(0, "compare a.y4m a.y4m");
  CHECK_THAT(expect(1, "compare b.y4m a.y4m"),
             mentions("3 of 5 frames failed, first frame 1, worst frame 3"));
  CHECK(report(1, "compare b.y4m a.y4m --max-difference 1")["cases"][0]["frames"] ==
        R"({"actual": 5, "expected": 5, "failed": 2, "first_failed": 3, "worst": 3})"_json);
  CHECK_THAT(expect(1, "compare short.y4m a.y4m"), mentions("count is 4, expected 5"));
  CHECK_THAT(expect(1, "compare a.y4m short.y4m"), mentions("count is 5, expected 4"));
  write("cut.y4m", read("a.y4m").substr(0, 1000));
  expect(3, "compare cut.y4m cut.y4m");
}

TEST_CASE_METHOD(Project, "compare goes through two folders and reports in every form") {
  const std::string odd = "<b>&\"\x1b\xff.png";
  for (const char* name : {"new/in/same.png", "old/in/same.png", "new/added.png", "old/missing.png"})
    picture(name);
  picture("new/" + odd, 3);
  picture("old/" + odd);
  write("new/notes.txt", "Not media.");
  CHECK_THAT(expect(1, "compare new old --junit report.xml --heat-map new/heat"),
             mentions("1 passed, 1 added, 1 missing, 1 different\n"));
  CHECK(read_still(*this / ("new/heat/" + odd + ".heat.png")).frame.size == Size{48, 32});
  CHECK_THAT(read("report.xml"), mentions(R"(tests="4" failures="3" errors="0")"));
  CHECK_THAT(read("report.xml"), mentions("name=\"&#60;b&#62;&#38;&#34;?\uFFFD.png\""));

  write("new/added.png", "damaged");
  const auto json = report(3, "compare new old --heat-map new/heat");
  CHECK(json["counts"] == R"({"error":1,"different":1,"missing":1,"added":0,"updated":0,"passed":1})"_json);
  CHECK(json["cases"][0]["figures"]["worst_pixel"] == R"({"x": 5, "y": 7})"_json);
  CHECK(nlohmann::json::parse(run("halation compare old old --json -").out)["passed"] == true);

  fs::create_directory(*this / "empty");
  expect(2, "compare empty empty");
  expect(3, "compare new absent");
  CHECK_THAT(expect(2, "compare new old --html old/missing.png"), mentions("also an input"));
  expect(2, "compare new/in/same.png old/missing.png --heat-map old/missing.png");
}

TEST_CASE_METHOD(Project, "golden follows a game's screenshots from --init on") {
  picture("shots/a.png");
  picture("shots/deep/b [1].png", 0, 2);
  expect(0, "golden ci/suite.json --init shots");
  expect(2, "golden ci/suite.json --init shots");
  CHECK_THAT(expect(1, "golden ci/suite.json"), mentions("golden is missing"));
  expect(0, "golden ci/suite.json --update");
  CHECK_THAT(expect(0, "golden ci/suite.json"), mentions("2 passed"));

  picture("shots/a.png", 1);
  CHECK_THAT(expect(1, "golden ci/suite.json --save-actual out"), mentions("1 passed, 1 different"));
  expect(0, "compare out/a.png.actual.png shots/a.png");
  expect(0, "golden ci/suite.json --case deep");
  expect(0, "golden ci/suite.json --case 'deep/b [1].png'");
  expect(1, "golden ci/suite.json --case 'a*'");
  CHECK_THAT(expect(2, "golden ci/suite.json --case a.pgn"), mentions("Did you mean 'a.png'"));

  const fs::path untouched = *this / "ci/suite.goldens/deep/b [1].png";
  const auto written = fs::last_write_time(untouched);
  CHECK_THAT(expect(0, "golden ci/suite.json --update"), mentions("1 passed, 1 updated"));
  CHECK(fs::last_write_time(untouched) == written);

  write("shots/a.png", "damaged");
  expect(3, "golden ci/suite.json --update");
  expect(0, "compare out/a.png.actual.png ci/suite.goldens/a.png");

  fs::remove(*this / "shots/a.png");
  CHECK_THAT(expect(1, "golden ci/suite.json"), mentions("a.png: its input is gone"));
  CHECK(report(0, "golden ci/suite.json --update")["stale"] == R"(["ci/suite.goldens/a.png"])"_json);
  CHECK(fs::exists(*this / "ci/suite.goldens/a.png"));
}

TEST_CASE_METHOD(Project, "golden stores what render gives, and passes on every SIMD target") {
  picture("in.png");
  picture("in.sky.png", 0, 2);
  write("look.json", R"({"version": 1, "parameters": {"gain": {"default": 1, "min": 0, "max": 2}},
      "passes": {"sky": {}}, "nodes": [{"type": "expression", "rgb": "source * gain + sky * time"}, {"type": "grain"}]})");
  const std::string look =
      R"("input": "in.png", "preset": "look.json", "settings": {"gain": 0.5}, "seed": 3.0,
      "time": 0.25, "passes": {"sky": "{stem}.sky.png"}, "filters": ["gaussian_blur:sigma=1"], "size": "24x")";
  suite(fmt::format(R"({{"name": "still", {0}}}, {{"name": "pinned", "pin": "hash", {0}}},
      {{"name": "moving", "frames": "2:4", "fps": 4, "pin": "picture", {0}}})",
                    look));
  expect(0, "golden suite.json --update");
  const std::string render =
      "render in.png -p look.json --set gain=0.5 --seed 3 --time 0.25 --pass sky=in.sky.png "
      "-f gaussian_blur:sigma=1 --size 24x ";
  expect(0, render + "-o still.png");
  expect(0, "compare still.png suite.goldens/still.png");
  expect(0, render + "--duration 1 --fps 4 -o frame.png");
  expect(0, "compare frame_000003.png suite.goldens/moving.frames/000001.png");
  CHECK(read("suite.goldens/pinned.hashes.json").size() < 100);
  CHECK(run("for simd in $(halation --simd list); do halation golden suite.json --simd $simd || exit; done")
            .status == 0);
  picture("in.sky.png", 0, 3);
  CHECK_THAT(expect(1, "golden suite.json"), mentions("0 passed, 3 different"));
}

TEST_CASE_METHOD(Project, "golden pins a clip by hashes, or by pictures when it has a tolerance") {
  clip("in.y4m", {0, 0, 0, 0});
  suite(R"({"name": "exact", "input": "in.y4m"},
           {"name": "part", "input": "in.y4m", "frames": "2:4", "filters": ["vignette"]},
           {"name": "loose", "input": "in.y4m", "tolerance": {"max_difference": 2}},
           {"name": "drawn", "input": "in.y4m", "filters": ["vignette"], "tolerance": {"max_difference": 3}})");
  expect(0, "golden suite.json --update");
  CHECK(nlohmann::json::parse(read("suite.goldens/exact.hashes.json"))["frames"].size() == 4);
  clip("in.y4m", {0, 1, 0, 0});
  CHECK_THAT(expect(1, "golden suite.json"), mentions("3 passed, 1 different"));
  clip("in.y4m", {0, 0, 0, 90});
  CHECK(report(1, "golden suite.json")["cases"][1]["frames"]["first_failed"] == 3);
  clip("in.y4m", {0, 0, 0});
  CHECK_THAT(expect(1, "golden suite.json"), mentions("0 passed, 4 different"));
  expect(0, "golden suite.json --update");
  expect(0, "golden suite.json");
  clip("in.y4m", {0, 0});
  expect(3, "golden suite.json --case part --update");
  write("suite.goldens/exact.hashes.json", R"({"version": 2})");
  expect(3, "golden suite.json --case exact");
}

TEST_CASE_METHOD(Project, "A case's tolerance refines the suite's, and shards share out the cases") {
  const std::vector<std::string> names = {"a", "b", "c"};
  for (const auto& name : names) picture(name + ".png");
  suite(R"({"input": "a.png"}, {"input": "b.png", "tolerance": {"max_pixels": 0}},
           {"input": "c.png", "tolerance": {"max_difference": null}})",
        R"("tolerance": {"max_difference": 2}, "goldens": "kept", )");
  picture("kept/old.png");
  expect(0, "golden suite.json --update");
  for (const auto& name : names) picture(name + ".png", 2);
  CHECK_THAT(expect(0, "golden suite.json --shard 1/3"), mentions("stale     kept/old.png"));
  expect(1, "golden suite.json --shard 2/3");
  expect(1, "golden suite.json --shard 3/3");
  CHECK(expect(0, "golden suite.json --list --shard 1/2") == "a.png\nc.png\n");
}

TEST_CASE_METHOD(Project, "--update mends a damaged golden, but does not blame it for a missing mask") {
  picture("a.png");
  suite(R"({"name": "a", "input": "a.png", "preset": "psx"})");
  write("suite.goldens/a.png", "damaged");
  expect(3, "golden suite.json");
  expect(0, "golden suite.json --update");
  expect(0, "golden suite.json");
  suite(R"({"name": "a", "input": "a.png", "preset": "psx", "mask": "absent.png"})");
  CHECK_THAT(expect(3, "golden suite.json --update"), mentions("absent.png"));
}

TEST_CASE_METHOD(Project, "A mistake in a suite is named with its place") {
  picture("a.png");
  const auto [cases, message] = GENERATE(table<std::string, std::string>({
      {"", "suite.json: there are no cases"},
      {R"({"input": "a.png", "prest": "psx"})",
       "suite.json: cases[0]: unknown key 'prest'. Did you mean 'preset'?"},
      {R"({"input": "a.png", "tolerance": {"min_psn": 3}})",
       "cases[0].tolerance: unknown key 'min_psn'. Did you mean 'min_psnr'?"},
      {R"({"input": "a.png", "tolerance": {"min_ssim": 95}})",
       "cases[0].tolerance.min_ssim: expected a number from 0 to 1, found 95"},
      {R"({"input": "a.png"}, {"input": "a.png", "preset": "kuipre"})", "suite.json: cases[1]: "},
      {R"({"input": "a.png"}, {"input": "*.png"})", "cases[1]: the case 'a.png' would share"},
      {R"({"input": "a.png", "name": "../a"})", "cases[0].name"},
      {R"({"input": "a.png", "frames": "3"})", "cases[0].frames: "},
      {R"({"input": "a.png", "frames": "3:"})", "needs an end"},
      {R"({"input": "a.png", "pin": "hash", "ignore": [[0, 0, 1, 1]]})", "cases[0].pin: a hash allows no"},
      {R"({"input": "suite.goldens/a.png"})", "lies among the goldens"},
      {R"({"name": "a"})", "there is no 'input'"},
  }));
  suite(cases);
  CHECK_THAT(expect(2, "golden suite.json --update"), mentions(message));
  CHECK_FALSE(fs::exists(*this / "suite.goldens"));
}

TEST_CASE_METHOD(Project, "A suite has a version, and is read as people save it") {
  picture("a.png");
  write("suite.json",
        "\xEF\xBB\xBF{\r\n // Ours.\r\n \"version\": 1, \"cases\": [{\"input\": \"*.PNG\"}]}\r\n");
  CHECK_THAT(expect(0, "golden suite.json --update"), mentions("1 updated"));
  write("suite.json", R"({"version": 2, "novelty": true})");
  CHECK_THAT(expect(2, "golden suite.json"), mentions("version: expected the number 1"));
  suite(R"({"input": "a.png"}, {"input": "shots/*.png"})");
  CHECK_THAT(expect(3, "golden suite.json"), mentions("1 passed, 1 error"));
}
