#include <fmt/core.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <fstream>

#include "base/text.h"
#include "kernels/simd.h"
#include "nodes/node.h"
#include "preset/library.h"
#include "support/catch.h"
#include "support/looks.h"
#include "support/scratch.h"

namespace halation::test {
namespace {

struct Scene {
  Scene(Size size, const PixelFormat& format) : source(random_frame(size, format, 1)) {}

  /// Adds the passes that a look cannot do without, and depth.
  Passes passes_for(const Look& look) const {
    Passes passes;
    for (const PassUse& use : look.passes()) {
      if (use.required || use.name == "depth")
        passes[use.name] = random_frame(source.size, PixelFormat::rgb(), use.name[0]);
    }
    return passes;
  }

  Frame source;
};

Frame rendered(const Look& look, const Frame& source, const Passes& passes, const PixelFormat& format,
               int threads) {
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  return tbb::task_arena(threads).execute([&] {
    return Renderer(look, {.seed = 9}).render(source, format, passes, {3, 1.25});
  });
}

void check_promise(const Look& look, const Scene& scene, const PixelFormat& format) {
  const Passes passes = scene.passes_for(look);
  const Frame expected = rendered(look, scene.source, passes, format, 1);
  CAPTURE(scene.source.size.width, scene.source.size.height);
  for (const int threads : {2, 7}) {
    CAPTURE(threads);
    CHECK(identical(rendered(look, scene.source, passes, format, threads), expected));
  }
  const std::vector<std::string> targets = simd_targets();
  for (const std::string& target : std::span(targets).subspan(1)) {
    CAPTURE(target);
    select_simd(target);
    CHECK(identical(rendered(look, scene.source, passes, format, 2), expected));
  }
  select_simd("best");
}

/// Every node and built-in preset by name, and the modes that take other paths through the engine.
std::map<std::string, Look> all_looks() {
  const Scratch scratch;
  std::string cube = "LUT_3D_SIZE 3\n";
  for (int i = 0; i < 27; ++i) cube += fmt::format("0.{} 0.{} 0.{}\n", i * 7 % 10, i * 3 % 10, i % 10);
  scratch.write("a.cube", cube);
  std::vector<std::string> filters = {
      "lut:file=a.cube",
      "resize:scale=0.37",
      "resize:scale=1.7:filter=area",
      "dither:matrix=floyd_steinberg",
      "dither:matrix=blue_noise:palette=#102030,#ff8000,#ffffff",
      "directional_blur:length=90:angle=33",
      "color_correct:exposure=1:gamma=1.3",
      "chromatic_aberration:mode=radial",
      "fog:cloud_density=0.5",
      "expression:rgb=texture(source, sqrt(source.rg - 0.1) / (uv - 0.5)) * log(source.b - 0.2)"};
  for (const NodeType& type : node_types()) {
    if (type.name != "lut") filters.push_back(type.name);
  }
  std::map<std::string, Look> looks;
  for (const std::string& filter : filters)
    looks.emplace("-f " + filter, Look({.filters = {filter}, .folder = scratch.path()}));
  for (const std::string& name : built_in_preset_names()) looks.emplace("-p " + name, Look({.preset = name}));
  return looks;
}

std::string fingerprint(const Frame& frame) {
  std::uint64_t hash = 0xCBF29CE484222325;  // FNV-1a.
  for (int y = 0; y < frame.size.height; ++y) {
    for (const std::uint8_t byte : std::span(frame.row(y), frame.row_bytes()))
      hash = (hash ^ byte) * 0x100000001B3;
  }
  return fmt::format("{:016x}", hash);
}

}  // namespace

TEST_CASE("threads and SIMD targets change no bit of any node or preset") {
  const std::vector<Scene> scenes = {{{1, 1}, PixelFormat::rgb()},
                                     {{2, 67}, PixelFormat::rgb(SampleType::u16)},
                                     {{131, 3}, PixelFormat::grey()},
                                     {{181, 257}, PixelFormat::rgb(SampleType::u8, true)}};
  for (const auto& [name, look] : all_looks()) {
    INFO(name);
    for (const Scene& scene : scenes) check_promise(look, scene, floats_with_alpha);
  }
}

TEST_CASE("nor do they for YUV frames") {
  const PixelFormat yuv = {.model = ColorModel::yuv, .chroma_shift_x = 1, .chroma_shift_y = 1};
  const Scene scene({641, 361}, yuv);
  for (const char* preset : {"kuiper", "limbo", "psx"}) check_promise(Look({.preset = preset}), scene, yuv);
}

TEST_CASE("nor for the 8-bit shortcuts") {
  const Scene scene({401, 131}, PixelFormat::rgb());
  for (const char* filter :
       {"gaussian_blur:sigma=2", "grain", "luminance", "expression:rgb=source + sqrt(uv.x - uv.y)",
        "radial_blur", "directional_blur:angle=20"}) {
    check_promise(Look({.filters = {filter}}), scene, PixelFormat::rgb());
  }
}

TEST_CASE("nor at 4K", "[large]") {
  const Scene scene({3840, 2160}, PixelFormat::rgb());
  for (const char* preset : {"kuiper", "limbo", "psx"})
    check_promise(Look({.preset = preset}), scene, PixelFormat::rgb());
}

TEST_CASE("every machine and compiler gives the recorded bits") {
  const Scene scene({160, 90}, PixelFormat::rgb());
  std::string actual;
  for (const auto& [name, look] : all_looks()) {
    actual += fmt::format("{} {}\n",
                          fingerprint(rendered(look, scene.source, scene.passes_for(look), floats, 2)), name);
  }
  const std::filesystem::path recorded = HALATION_SOURCE_DIR "/tests/nodes/fingerprints.txt";
  if (std::getenv("HALATION_RECORD") != nullptr) std::ofstream(recorded) << actual;
  INFO("If the change is meant, run this with HALATION_RECORD=1 and say so in the changelog.");
  CHECK(actual == read_text_file(recorded, 1 << 20));
}

}  // namespace halation::test
