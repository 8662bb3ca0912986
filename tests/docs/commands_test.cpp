// Every ```sh block must run as it stands, in a folder of its own. Commands that cannot run in a test,
// because they install, build, wait or need a scheduler, go in ```bash blocks.

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>

#include "docs/pages.h"
#include "support/catch.h"

namespace halation::test {
namespace {

namespace fs = std::filesystem;

/// As a renderer writes it, with depth beside the colour.
void write_layered_exr(const fs::path& path) {
  constexpr int side = 16;
  const std::vector<float> samples(std::size_t{side} * side, 0.5F);
  Imf::Header header(side, side);
  Imf::FrameBuffer buffer;
  for (const char* name : {"Layer.Combined.R", "Layer.Combined.G", "Layer.Combined.B", "Layer.Depth.Z"}) {
    header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, samples.data(), header.dataWindow()));
  }
  Imf::OutputFile file(path.c_str(), header);
  file.setFrameBuffer(buffer);
  file.writePixels(side);
}

/// Small stand-ins for the reader's own files, under the names that the pages use.
constexpr const char* make_inputs = R"(
  halation render "$assets/demo.png" --size 128x -o shot.png
  halation render "$assets/demo/depth.exr" --size 128x -o depth/shot.exr
  mkdir shots && cp shot.png shots/ && cp shot.png shots/menu.png && cp depth/shot.exr depth/menu.exr
  cp -r shots approved && cp shot.png new.png && cp shot.png old.png
  ffmpeg -v error -f lavfi -i sine=duration=3.2 sound.wav
  halation render shot.png --duration 3.2 --audio sound.wav -f grain -o capture.mp4
  for name in play new old; do cp capture.mp4 $name.mp4; done
  halation render capture.mp4 --frames 0:6 -o frames/frame.png
  for k in 1 2; do halation render capture.mp4 --shard $k/2 -o parts/$k.mp4; done
)";

/// The scripts build before they run, and this is one of the tests that scripts/test starts.
constexpr const char* stand_in_for_scripts = R"(
  scripts/run() { halation "$@"; }
  scripts/test() { test -x "$assets/../scripts/test"; }
)";

Outcome run_strictly(const Scratch& scratch, const std::string& commands) {
  return scratch.run("assets='" + (checkout / "assets").string() + "'\nset -e -o pipefail\n" +
                     "trap 'echo \"Failed: $BASH_COMMAND\" >&2' ERR\n" + commands);
}

void furnish(const Scratch& scratch, const Block& block, const Scratch& inputs) {
  const auto names = [&](const char* word) { return block.text.find(word) != std::string::npos; };
  // A block that names the demo scene runs from a fresh checkout.
  if (names("assets/")) return fs::create_directory_symlink(checkout / "assets", scratch / "assets");
  fs::copy(inputs.path(), scratch.path(), fs::copy_options::recursive);
  if (names("--shard")) fs::remove_all(scratch / "parts");
}

TEST_CASE("the commands that the manual shows succeed") {
  const Scratch inputs;
  write_layered_exr(inputs / "render.exr");
  const Outcome made = run_strictly(inputs, make_inputs);
  REQUIRE(made.err.empty());

  int blocks = 0;
  for (const Page& page : all_pages()) {
    for (const Block& block : page.blocks) {
      if (block.language != "sh") continue;
      const Scratch scratch;
      furnish(scratch, block, inputs);
      page.save_files(scratch);
      const Outcome outcome = run_strictly(scratch, stand_in_for_scripts + block.text);
      INFO(block.place << "\n" << outcome.err);
      CHECK(outcome.status == 0);
      ++blocks;
    }
  }
  CHECK(blocks > 40);
}

}  // namespace
}  // namespace halation::test
