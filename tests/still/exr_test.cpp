#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>

#include "still/pictures.h"

namespace halation::test {
namespace {

const Imath::Box2i whole{{0, 0}, {3, 2}};

/// A part whose channels each have one value.
struct Part {
  std::map<std::string, float> channels;
  std::string name;
  std::string view;
  Imath::Box2i window = whole;
  std::optional<Imf::Chromaticities> primaries;
};

std::string exr_of(const std::vector<Part>& parts) {
  std::vector<Imf::Header> headers;
  for (const Part& part : parts) {
    Imf::Header& header = headers.emplace_back(whole, part.window);
    header.setType(Imf::SCANLINEIMAGE);
    if (!part.name.empty()) header.setName(part.name);
    if (!part.view.empty()) header.setView(part.view);
    if (part.primaries) Imf::addChromaticities(header, *part.primaries);
    for (const auto& [name, value] : part.channels) header.channels().insert(name, Imf::Channel(Imf::FLOAT));
  }
  Imf::StdOSStream stream;
  {
    Imf::MultiPartOutputFile file(stream, headers.data(), static_cast<int>(headers.size()));
    for (int i = 0; i < file.parts(); ++i) {
      Imf::FrameBuffer buffer;
      std::map<std::string, std::vector<float>> rows;
      for (const auto& [name, value] : parts[i].channels) {
        rows[name].assign(parts[i].window.size().x + 1, value);
        float* origin = rows[name].data() - parts[i].window.min.x;
        buffer.insert(name, Imf::Slice(Imf::FLOAT, reinterpret_cast<char*>(origin), sizeof(float), 0));
      }
      Imf::OutputPart part(file, i);
      part.setFrameBuffer(buffer);
      part.writePixels(parts[i].window.size().y + 1);
    }
  }
  return stream.str();
}

Still read(const std::vector<Part>& parts, const ReadOptions& options = {}) {
  return decode_still(exr_of(parts), "scene.exr", options);
}

Rgba first(const Frame& frame) { return pixel(frame, 0, 0); }
Rgba grey(double value) { return {value, value, value, 1}; }

const Part blender{{{"Back.Depth.Z", 99},
                    {"Main.Combined.R", 2},
                    {"Main.Combined.G", 1},
                    {"Main.Combined.B", 0.25},
                    {"Main.Combined.A", 0.5},
                    {"Main.Depth.Z", 12},
                    {"Main.Normal.X", -1},
                    {"Main.Normal.Y", 0},
                    {"Main.Normal.Z", 0.5},
                    {"Main.IndexOB.X", 3},
                    {"Main.AO.R", 7},
                    {"Main.AO.G", 8},
                    {"Main.AO.B", 9}}};

TEST_CASE("Blender's layers give straight linear colour and their own passes") {
  const Still still = read({blender});
  CHECK(still.frame.format.transfer == Transfer::linear);
  CHECK(first(still.frame) == Rgba{4, 2, 0.5, 0.5});
  CHECK(still.passes.size() == 3);
  CHECK(first(still.passes.at("depth")) == grey(12));
  CHECK(first(still.passes.at("normal")) == Rgba{-1, 0, 0.5, 1});
  CHECK(first(still.passes.at("id")) == grey(3));
  CHECK(read({blender}, {.own_passes = false}).passes.empty());
  CHECK(first(read({blender}, {.as_data = true}).frame) == Rgba{2, 1, 0.25, 0.5});
}

TEST_CASE("Unreal's depth is one of its layer's four channels") {
  const std::string layer = "FinalImageMovieRenderQueue_WorldDepth.";
  const Still still = read({{{{"R", 1},
                              {"G", 2},
                              {"B", 3},
                              {layer + "R", 640},
                              {layer + "G", 0},
                              {layer + "B", 0},
                              {layer + "A", 0.5}}}});
  CHECK(first(still.frame) == Rgba{1, 2, 3, 1});
  CHECK(first(still.passes.at("depth")) == grey(640));
}

TEST_CASE("a layer is chosen by its name, its last name, a channel or its pass") {
  CHECK(first(read({blender}, {.layer = "Main.AO"}).frame) == Rgba{7, 8, 9, 1});
  CHECK(first(read({blender}, {.layer = "ao"}).frame) == Rgba{7, 8, 9, 1});
  CHECK(first(read({blender}, {.layer = "Main.AO.G"}).frame) == grey(8));
  CHECK(first(read({blender}, {.layer = "Back.Depth", .pass = "depth"}).frame) == grey(99));
  CHECK(first(read({blender}, {.pass = "depth"}).frame) == grey(12));
  CHECK(first(read({blender}, {.pass = "sky"}).frame) == Rgba{4, 2, 0.5, 0.5});

  const Still component = read({blender}, {.layer = "Main.Normal.Z"});
  CHECK(first(component.frame) == grey(0.5));
  CHECK(first(component.passes.at("normal")) == Rgba{-1, 0, 0.5, 1});
}

TEST_CASE("a missing layer lists those that are there") {
  CHECK_THROWS_AS(read({blender}, {.layer = "Mist"}), UsageError);
  CHECK_THROWS_WITH(read({blender}, {.layer = "Mist"}), mentions("scene.exr: there is no layer 'Mist'") &&
                                                            mentions("Back.Depth, Main.AO, Main.Combined"));
  CHECK_THROWS_WITH(read({{{{"R", 1}, {"G", 1}, {"B", 1}, {"Z", 1}}}}, {.pass = "normal"}),
                    mentions("RGBA, Z"));
  CHECK_THROWS_WITH(decoded("P1 1 1 0", {.layer = "Mist"}), mentions("only EXR files have layers"));
}

TEST_CASE("a lone channel is a grey picture and any pass") {
  const std::string channel = GENERATE("V", "Y", "Z", "R", "Image.V", "distance");
  CHECK(first(read({{{{channel, 5}}}}).frame) == grey(5));
  CHECK(first(read({{{{channel, 5}}}}, {.as_data = true, .pass = "depth"}).frame) == grey(5));
}

TEST_CASE("Z beside colour or luminance is depth") {
  CHECK(first(read({{{{"R", 1}, {"G", 1}, {"B", 1}, {"Z", 6}}}}).passes.at("depth")) == grey(6));
  const Still still = read({{{{"Y", 2}, {"Z", 6}}}});
  CHECK(first(still.frame) == grey(2));
  CHECK(first(still.passes.at("depth")) == grey(6));
}

TEST_CASE("parts keep their own windows and eyes, and empty space is far") {
  const Still still =
      read({{{{"Z", 1}}, "depth_left", "left"},
            {{{"R", 1}, {"G", 2}, {"B", 3}, {"A", 1}}, "rgba_right", "right", {{1, -5}, {9, 1}}},
            {{{"Z", 8}}, "depth_right", "right", {{-2, 1}, {1, 1}}}});
  const Frame& depth = still.passes.at("depth");
  REQUIRE(still.frame.size == Size{4, 3});
  REQUIRE(depth.size == Size{4, 3});
  for (int y = 0; y < 3; ++y) {
    for (int x = 0; x < 4; ++x) {
      CHECK(pixel(still.frame, x, y) == (x >= 1 && y <= 1 ? Rgba{1, 2, 3, 1} : Rgba{}));
      CHECK(pixel(depth, x, y)[0] == (x <= 1 && y == 1 ? 8 : 1e10));
    }
  }
  CHECK(first(read({{{{"R", 0}, {"G", 0}, {"B", 0}, {"A", 0}, {"Z", 0}}}}).passes.at("depth"))[0] == 1e10);
}

TEST_CASE("colour whose alpha is zero throughout stays visible, and an empty picture transparent") {
  CHECK(first(read({{{{"R", 1}, {"G", 2}, {"B", 3}, {"A", 0}}}}).frame) == Rgba{1, 2, 3, 1});
  CHECK(first(read({{{{"R", 0}, {"G", 0}, {"B", 0}, {"A", 0}}}}).frame) == Rgba{});
}

TEST_CASE("other primaries become BT.709, unclipped") {
  const Imf::Chromaticities acescg{{0.713, 0.293}, {0.165, 0.83}, {0.128, 0.044}, {0.32168, 0.33767}};
  const Rgba red = first(read({{.channels = {{"R", 10}, {"G", 0}, {"B", 0}}, .primaries = acescg}}).frame);
  CHECK(red[0] == Approx(17.05).margin(0.02));
  CHECK(red[1] == Approx(-1.30).margin(0.02));
  CHECK(red[2] == Approx(-0.24).margin(0.02));
}

TEST_CASE("luminance with subsampled chroma gives colour") {
  Imf::StdOSStream stream;
  {
    const std::vector<Imf::Rgba> orange(8, {1.0F, 0.5F, 0.25F});
    Imf::RgbaOutputFile file(stream, Imf::Header(8, 8), Imf::WRITE_YC);
    file.setFrameBuffer(orange.data(), 1, 0);
    file.writePixels(8);
  }
  const Rgba seen = pixel(decoded(stream.str()), 4, 4);
  CHECK(seen[0] == Approx(1).margin(0.03));
  CHECK(seen[2] == Approx(0.25).margin(0.03));
}

TEST_CASE("a written EXR keeps every value, and is refused when cut short") {
  const PixelFormat format = still_pixel_format(StillFormat::exr, PixelFormat::rgb(SampleType::u8, true));
  const double unit = GENERATE(0.25, 0.1);  // Halves hold only the first.
  const Frame frame = painted({5, 600}, format, [&](int x, int y) {
    return Rgba{x * unit, y * unit, -unit, 0.5};
  });
  const std::string file = encode_still(frame, StillFormat::exr);
  CHECK(identical(decoded(file), frame));
  for (const std::size_t length : {std::size_t{20}, std::size_t{400}, file.size() / 2, file.size() - 1}) {
    CHECK_THROWS_WITH(decoded(file.substr(0, length)), mentions("damaged EXR"));
  }
  CHECK_THROWS_WITH(read({{.channels = {{"R", 1}}, .window = {{0, 0}, {39999, 0}}}}),
                    mentions("outside the limits"));
}

}  // namespace
}  // namespace halation::test
