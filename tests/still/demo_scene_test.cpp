#include <set>

#include "still/pictures.h"

namespace halation::test {
namespace {

/// The passes in `folder` must describe one scene, as assets/README.md says.
void check_passes(const std::filesystem::path& folder, Size size) {
  const Frame depth = read_still(folder / "depth.exr", {.as_data = true}).frame;
  const Frame id = read_still(folder / "id.png", {.as_data = true}).frame;
  const Frame normal = read_still(folder / "normal.png", {.as_data = true}).frame;
  for (const Frame& pass : {depth, id, normal}) REQUIRE(pass.size == size);
  std::set<int> ids;
  int contradictions = 0;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const float distance = depth.row<float>(y)[x];
      const bool is_sky = distance == 65504;
      const bool agrees =
          is_sky ? id.row(y)[x] == 0 && normal.row(y)[3 * x + 2] == 0 : distance > 1 && distance < 205;
      contradictions += agrees ? 0 : 1;
      ids.insert(id.row(y)[x]);
    }
  }
  CHECK(contradictions == 0);
  CHECK(ids == std::set{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12});
}

TEST_CASE("the demo scene's passes agree, as stored and as rendered now") {
  check_passes(HALATION_SOURCE_DIR "/assets/demo", {1280, 720});
  const Scratch scratch;
  REQUIRE(scratch.run("demo_scene now 180 1").status == 0);
  check_passes(scratch / "now", {320, 180});
}

}  // namespace
}  // namespace halation::test
