#include <fmt/core.h>

#include <csignal>
#include <cstring>

#include "cli/studio.h"

using namespace halation;
using namespace halation::test;

namespace {

// A sanitizer reserves terabytes of address space, so it cannot start under a cap.
#ifdef HALATION_SANITIZED
constexpr bool can_cap_memory = false;
#else
constexpr bool can_cap_memory = true;
#endif

}  // namespace

TEST_CASE_METHOD(Studio, "a signal leaves only whole files, and the batch resumes") {
  const int signal = GENERATE(SIGINT, SIGTERM, SIGKILL);
  put_noise("in/0.png", 1, {320, 240});
  // One input is a pipe that stalls, so the batch cannot end before the signal comes.
  expect(128 + signal, await + fmt::format(R"(
    for i in {{1..30}}; do ln in/0.png in/$i.png; done
    mkdir noise; for i in {{0..30}}; do ln in/0.png noise/$i.png; done
    rm noise/9.png; mkfifo noise/9.png
    set -m
    halation render in -p kuiper --pass 'noise=noise/{{stem}}.png' -o out &
    await test -e out/10.png
    kill -{} $!; wait $!)",
                                           signal));
  expect(0, "halation render in/0.png -p kuiper --pass noise=in/0.png -o right.png");
  for (const std::string& name : files("out")) {
    if (signal != SIGKILL || !name.starts_with('.')) CHECK(read("out/" + name) == read("right.png"));
  }

  expect(0, "halation render in -p kuiper --pass noise=in/0.png -o out --skip-existing");
  CHECK(expect(0, "ls out | wc -l").out == "31\n");
}

TEST_CASE_METHOD(Studio, "an output that cannot be written harms nothing") {
  put_noise("a.png", 1, {200, 200});
  write("out/a.png", "precious");
  SECTION("no space") {
    CHECK_THAT(expect(3, "ulimit -f 8; halation render a.png -y -o out/").err, mentions("out/a.png"));
    CHECK_THAT(expect(3, "halation render a.png -o - > /dev/full").err, mentions("No space"));
    CHECK_THAT(expect(3, "halation --help > /dev/full").err, mentions("standard output"));
  }
  SECTION("a read-only folder") {
    // Root ignores permissions until it gives that power up.
    const Outcome outcome = expect(3, R"(
      chmod a-w out; trap 'chmod u+w out' EXIT
      ((EUID)) || as_anyone='setpriv --bounding-set=-dac_override --inh-caps=-dac_override'
      $as_anyone halation render a.png -y -o out/)");
    CHECK_THAT(outcome.err, mentions("Permission denied"));
  }
  SECTION("a file in place of a folder") {
    CHECK_THAT(expect(3, "halation render a.png -o out/a.png/b.png").err, mentions("Not a directory"));
  }
  CHECK(files("out") == Names{"a.png"});
  CHECK(read("out/a.png") == "precious");
}

TEST_CASE_METHOD(Studio, "a size past the limit is refused, and lack of memory is a clear error") {
  put_noise("in/a.png");
  write("in/huge.ppm", "P6 60000 60000 255 abc");
  const std::string capped =
      can_cap_memory ? "ulimit -v 600000; halation render --threads 2 " : "halation render ";
  CHECK_THAT(expect(3, capped + "in -o out").err, mentions("huge.ppm") && mentions("60000x60000"));
  CHECK(files("out") == Names{"a.png"});
  CHECK_THAT(expect(2, capped + "in/a.png --size 40000x -o big.png").err, mentions("32768"));
  if (can_cap_memory) {
    CHECK_THAT(expect(3, capped + "in/a.png --size 16384x16384 -o big.png").err, mentions("out of memory"));
  }
  CHECK_FALSE(std::filesystem::exists(path() / "big.png"));
}

TEST_CASE_METHOD(Studio, "a 16K still renders") {
  const Size size{15360, 8640};
  {
    const Frame frame = Frame::allocate(size, PixelFormat::grey());
    for (int y = 0; y < size.height; ++y)
      std::memset(frame.row(y), y < size.height / 2 ? 40 : 200, size.width);
    put("in.png", frame);
  }
  expect(0, "halation render in.png -f gaussian_blur:sigma=2 -o out.png");
  const Frame result = picture("out.png");
  REQUIRE(result.size == size);
  CHECK(255 * pixel(result, 0, 0)[0] == Approx(40));
  CHECK(255 * pixel(result, size.width - 1, size.height - 1)[0] == Approx(200));
  // Half a pixel below the step, a Gaussian of sigma 2 has risen 60% of the way.
  CHECK(255 * pixel(result, size.width - 1, size.height / 2)[0] == Approx(136).margin(1));
}

TEST_CASE_METHOD(Studio, "a terminal gets a progress bar and a log does not") {
  for (int i = 0; i < 3; ++i) put_noise(fmt::format("in/{}.png", i));
  const auto on_terminal = [&](int status, const std::string& command) {
    return expect(status, fmt::format("TERM=xterm script -qec '{}' /dev/null", command)).out;
  };
  CHECK_THAT(on_terminal(0, "halation render in -o shown"),
             mentions("1/3 files") && mentions("/s") && mentions(" left") && mentions("rendered 3 files"));
  CHECK_THAT(on_terminal(0, "halation render in --sequence -o clip.y4m"), mentions("1/3 frames"));
  CHECK_THAT(on_terminal(2, "halation render in/0.png -o -"), mentions("is a terminal"));
  CHECK(expect(0, "halation render in -o logged").err.empty());
}

TEST_CASE_METHOD(Studio, "--watch follows the preset and the inputs, and survives a broken edit") {
  put_noise("in/a.png", 1);
  put_noise("other.png", 2);
  write("dark.json", R"({"version": 1, "nodes": [{"type": "expression", "rgb": "source.rgb * 0.5"}]})");
  write("broken.json", R"({"version": 1, "nodes": [{"type": "expresion"}]})");
  write("grey.json", R"({"version": 1, "nodes": [{"type": "luminance"}]})");
  expect(0, await + R"(
    halation render in/a.png -p dark.json -o dark.png
    halation render in/a.png -p grey.json -o grey.png
    halation render other.png -p grey.json -o other-grey.png
    cp dark.json look.json
    halation render in -p look.json -o in/out --watch 2> log &
    trap 'kill $!' EXIT
    await cmp -s in/out/a.png dark.png
    cp broken.json look.json
    await grep -q expresion log
    cmp in/out/a.png dark.png || exit
    cp grey.json saved.json; mv saved.json look.json
    await cmp -s in/out/a.png grey.png
    cp other.png in/b.png
    await cmp -s in/out/b.png other-grey.png
    cp other.png in/a.png
    await cmp -s in/out/a.png other-grey.png)");
  CHECK(expect(0, "grep -c expresion log").out == "1\n");
  CHECK_THAT(expect(2, "halation render in -p kuipr -o out --watch").err, mentions("'kuiper'"));
  CHECK_THAT(expect(3, "halation render in -o in/out --watch").err, mentions("--overwrite"));
}
