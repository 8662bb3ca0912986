#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>

#include "cli/studio.h"

using namespace halation;
using namespace halation::test;

namespace {

constexpr std::string_view show_sky =
    R"({"version": 1, "passes": {"sky": {}}, "nodes": [{"type": "expression", "rgb": "sky.rgb"}]})";

void write_one_pixel_exr(const std::filesystem::path& path, const std::map<std::string, float>& channels) {
  Imf::Header header(1, 1);
  Imf::FrameBuffer buffer;
  for (const auto& [name, value] : channels) {
    header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, &value, header.dataWindow()));
  }
  Imf::OutputFile file(path.c_str(), header);
  file.setFrameBuffer(buffer);
  file.writePixels(1);
}

}  // namespace

TEST_CASE_METHOD(Studio, "passes are paired by folder, by stem or with every input") {
  put_noise("in/a.png");
  put_noise("in/sub/b.png");
  const Frame sky_a = put_noise("in/sky/a.bmp", 2);
  const Frame sky_b = put_noise("in/sky/sub/b.png", 3);
  write("show.json", show_sky);

  expect(0, "halation render in -p show.json --pass sky=in/sky -o folder");
  CHECK(files("folder") == Names{"a.png", "sub/b.png"});
  CHECK(identical(picture("folder/a.png"), sky_a));
  CHECK(identical(picture("folder/sub/b.png"), sky_b));

  expect(0, "halation render in/a.png in/sub/b.png -p show.json --pass sky=in/sky/a.bmp -o shared");
  CHECK(identical(picture("shared/b.png"), sky_a));

  expect(0, "mkdir flat; cp in/a.png flat/; cp in/sky/a.bmp flat/a_sky.png");
  expect(0, "halation render flat -p show.json --pass 'sky=flat/{stem}_sky.png' -o stem");
  CHECK(files("stem") == Names{"a.png"});
  CHECK(identical(picture("stem/a.png"), sky_a));

  SECTION("one input's missing or ambiguous pass fails only that input") {
    put_noise("in/c.png");
    put_noise("in/sky/a.tga");
    const Outcome outcome = expect(3, "halation render in -p show.json --pass sky=in/sky -o partly");
    CHECK_THAT(outcome.err, mentions("in/sky/c.*") && mentions("in/sky/a.bmp or in/sky/a.tga"));
    CHECK(files("partly") == Names{"sub/b.png"});
  }
  SECTION("a pass that is misnamed, absent or unreadable stops the run") {
    const std::string render = "halation render in/a.png -p show.json -o x.png ";
    CHECK_THAT(expect(2, render + "--pass skye=in/sky").err, mentions("'skye'") && mentions("'sky'"));
    CHECK_THAT(expect(2, render).err, mentions("sky"));
    CHECK_THAT(expect(3, render + "--pass sky=nowhere").err, mentions("nowhere"));
  }
}

TEST_CASE_METHOD(Studio, "an EXR supplies its own passes, unless another layer or file is named") {
  write_one_pixel_exr(
      path() / "scene.exr",
      {{"R", 0}, {"G", 0}, {"B", 0}, {"View.Depth.Z", 20}, {"View.Far.Z", 40}, {"View.Lamp.V", 1}});
  write_one_pixel_exr(path() / "other.exr", {{"View.Depth.Z", 60}, {"View.Far.Z", 80}});
  write("show.json", R"json({"version": 1, "passes": {"depth": {}},
                             "nodes": [{"type": "expression", "rgb": "vec3(depth.r / 255, source.g, 0)"}]})json");
  const std::string render = "halation render scene.exr -p show.json -y -o out.png ";
  const auto level = [&](const std::string& arguments, int channel = 0) {
    expect(0, render + arguments);
    return Approx(255 * pixel(picture("out.png"), 0, 0)[channel]).margin(0.01);
  };
  CHECK(level("") == 20);
  CHECK(level("--layer depth=Far") == 40);
  CHECK(level("--pass depth=other.exr") == 60);
  CHECK(level("--pass depth=other.exr --layer depth=Far") == 80);
  CHECK(level("--layer source=Lamp", 1) == 255);
  CHECK_THAT(expect(2, render + "--layer depth=Near").err, mentions("'Near'") && mentions("Far"));
}

TEST_CASE_METHOD(Studio, "alpha that a look makes reaches the file") {
  put_noise("in.png");
  expect(0, "halation render in.png -f expression:alpha=0.2 -o out.png");
  CHECK(pixel(picture("out.png"), 3, 3)[3] == Approx(0.2));
  expect(0, "halation render in.png -p kuiper -o opaque.png");
  CHECK_FALSE(picture("opaque.png").format.alpha);
}

TEST_CASE_METHOD(Studio, "a sequence's passes go by name, or else in numeric order") {
  put_noise("take/2.png");
  put_noise("take/10.png");
  const Frame first = put_noise("named/2.png", 2);
  const Frame second = put_noise("named/10.png", 3);
  put_noise("named/1.png", 4);
  put("ordered/sky_9.png", first);
  put("ordered/sky_10.png", second);
  write("show.json", show_sky);
  const std::string source = GENERATE("named", "named/{stem}.png", "ordered");
  expect(0, "halation render take --sequence -p show.json -o out.png --pass sky=" + source);
  CHECK(identical(picture("out_000000.png"), first));
  CHECK(identical(picture("out_000001.png"), second));
}

TEST_CASE_METHOD(Studio, "each frame of an EXR sequence is fogged by its own depth") {
  expect(0, "mkdir take");
  for (const auto& [name, depth] : {std::pair{"2.exr", 20.F}, {"9.exr", 40.F}, {"10.exr", 100.F}}) {
    write_one_pixel_exr(path() / "take" / name, {{"R", 0}, {"G", 0}, {"B", 0}, {"View.Depth.Z", depth}});
  }
  expect(0, "halation render take --sequence -f fog:to=color:color=1,1,1:start=0:end=100 -o out.png");
  CHECK(pixel(picture("out_000000.png"), 0, 0)[0] == Approx(0.2).margin(1e-4));
  CHECK(pixel(picture("out_000001.png"), 0, 0)[0] == Approx(0.4).margin(1e-4));
  CHECK(pixel(picture("out_000002.png"), 0, 0)[0] == 1);
}
