#include "support/catch.h"
#include "support/scratch.h"

namespace halation::test {
namespace {

const std::string suite = "'" HALATION_SOURCE_DIR "/tests/golden/presets.json'";

TEST_CASE("the built-in presets give their recorded pixels") {
  const Outcome outcome = Scratch().run("halation golden " + suite);
  INFO(outcome.out << outcome.err);
  INFO("If the change is meant: scripts/run golden tests/golden/presets.json --update");
  CHECK(outcome.status == 0);
  CHECK(outcome.out.find("stale") == std::string::npos);
}

TEST_CASE("every built-in preset has a case") {
  const Scratch scratch;
  const std::string cases = scratch.run("cat " + suite).out;
  int presets = 0;
  for (const auto& file : std::filesystem::directory_iterator(HALATION_SOURCE_DIR "/presets")) {
    CAPTURE(file.path());
    CHECK(cases.find(R"("preset": ")" + file.path().stem().string() + '"') != std::string::npos);
    ++presets;
  }
  CHECK(presets > 0);
}

}  // namespace
}  // namespace halation::test
