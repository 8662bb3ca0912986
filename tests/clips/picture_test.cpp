// Colour, geometry and the kinds of input and output.

#include <cmath>

#include "clips/studio.h"

namespace halation::test {
namespace {

using Rgb = std::array<int, 3>;
constexpr std::array<Rgb, 6> flats{
    {{200, 40, 30}, {30, 180, 60}, {40, 60, 210}, {0, 0, 0}, {255, 255, 255}, {120, 120, 120}}};

struct Encoding {
  double kr, kb;
  bool full;
  int bits;
};

/// Raw 4:2:0 frames, one for each flat colour, by the textbook formulas.
std::string flat_frames(int pixels, const Encoding& encoding) {
  const auto [kr, kb, full, bits] = encoding;
  std::string bytes;
  const auto fill = [&, bits = bits](double value, int count) {
    const long sample = std::lround(value);
    for (int at = 0; at < count; ++at) {
      bytes += static_cast<char>(sample);
      if (bits > 8) bytes += static_cast<char>(sample >> 8);
    }
  };
  const double step = 1 << (bits - 8);
  const double top = (1 << bits) - 1;
  for (const auto& [r, g, b] : flats) {
    const double y = (kr * r + (1 - kr - kb) * g + kb * b) / 255;
    fill(full ? y * top : (16 + 219 * y) * step, pixels);
    fill(128 * step + (b / 255.0 - y) / (2 - 2 * kb) * (full ? top : 224 * step), pixels / 4);
    fill(128 * step + (r / 255.0 - y) / (2 - 2 * kr) * (full ? top : 224 * step), pixels / 4);
  }
  return bytes;
}

int level(const std::string& samples, std::size_t at) { return static_cast<unsigned char>(samples.at(at)); }

TEST_CASE_METHOD(Studio, "flat colours keep their value in every matrix, range and depth") {
  struct Case {
    const char* tags;
    Encoding encoding;
    int width;
  };
  const auto [tags, encoding, width] =
      GENERATE(Case{"-colorspace smpte170m", {0.299, 0.114, false, 8}, 1280},
               Case{"-colorspace bt709", {0.2126, 0.0722, false, 8}, 32},
               Case{"-colorspace bt709 -color_range pc", {0.2126, 0.0722, true, 10}, 32},
               Case{"-colorspace bt470bg -color_range pc", {0.299, 0.114, true, 8}, 32},
               Case{"-colorspace bt2020nc -color_primaries bt709", {0.2627, 0.0593, false, 10}, 32},
               Case{"", {0.299, 0.114, false, 8}, 640}, Case{"", {0.2126, 0.0722, false, 8}, 1280});
  CAPTURE(tags, width);
  write("in.yuv", flat_frames(width * 16, encoding));
  ffmpeg(fmt::format("-f rawvideo -s {}x16 -pix_fmt {} {} -i in.yuv {} -c:v ffv1 in.mkv", width,
                     encoding.bits > 8 ? "yuv420p10le" : "yuv420p", tags, tags));
  render("in.mkv -o out.mp4");
  CHECK(probe("out.mp4", "stream=pix_fmt,color_range,color_space,color_transfer,color_primaries") ==
        "yuv420p,tv,bt709,bt709,bt709");
  const std::string shown = pixels("out.mp4");
  for (std::size_t frame = 0; frame < flats.size(); ++frame) {
    for (int channel = 0; channel < 3; ++channel) {
      CHECK(std::abs(level(shown, (frame * width * 16 + width * 8 + 8) * 3 + channel) -
                     flats[frame][channel]) <= 2);
    }
  }
}

TEST_CASE_METHOD(Studio, "pixels are converted as the user's own tags say") {
  ffmpeg("-f lavfi -i color=0xC8281E:s=32x32:d=0.04,format=rgb24 in.png");
  render(
      "in.png --duration 0.1 -o out.mp4 --encoder-option colorspace=bt470bg --encoder-option color_range=pc");
  CHECK(probe("out.mp4", "stream=color_range,color_space") == "pc,bt470bg");
  CHECK(worst_sample(pixels("out.mp4").substr(0, 3), pixels("in.png").substr(0, 3)) <= 2);
}

TEST_CASE_METHOD(Studio, "HDR is tone-mapped, not washed out") {
  // Thirds of deep shadow, reference white, and a red that would look dull if taken for SDR.
  const auto [transfer, shadow, white] =
      GENERATE(std::tuple{"smpte2084", 195, 572}, std::tuple{"arib-std-b67", 130, 721});
  ffmpeg(fmt::format(
      "-f lavfi -i "
      "\"nullsrc=s=48x16:d=0.04,format=yuv444p10le,geq=lum='if(lt(X,16),{0},if(lt(X,32),{1},330))':"
      "cb='if(lt(X,32),512,460)':cr='if(lt(X,32),512,640)',"
      "setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc={2}\" "
      "-colorspace bt2020nc -color_primaries bt2020 -color_trc {2} -c:v ffv1 in.mkv",
      shadow, white, transfer));
  render("in.mkv -o out.mp4");
  CHECK(probe("out.mp4", "stream=color_transfer,color_primaries") == "bt709,bt709");
  const std::string shown = pixels("out.mp4");
  CHECK(level(shown, 8 * 3) < 32);
  CHECK(level(shown, 24 * 3) > 205);
  CHECK(level(shown, 40 * 3) > 2 * level(shown, 40 * 3 + 1));
}

TEST_CASE_METHOD(Studio, "a plain lossless conversion keeps every sample") {
  const std::string format = GENERATE("yuv420p", "yuv422p10le", "bgr0", "bgra", "gbrp16le");
  ffmpeg(moving(0.12, "25", "66x50") + "-vf scale=65:49,format=" + format + " -c:v ffv1 -level 3 in.mkv");
  render("in.mkv -o out.mkv --codec ffv1");
  CHECK(digests("out.mkv") == digests("in.mkv"));
}

TEST_CASE_METHOD(Studio, "formats that need repacking show the same picture") {
  const std::string format = GENERATE("nv12", "uyvy422", "yuv411p", "pal8", "gray16be");
  ffmpeg("-f lavfi -i color=0xC8281E:s=32x32:d=0.04 -pix_fmt " + format + " -c:v rawvideo in.nut");
  render("in.nut -o out.png");
  CHECK(worst_sample(pixels("out_000000.png"), pixels("in.nut")) <= 2);
}

TEST_CASE_METHOD(Studio, "rotation and flips are applied before filtering") {
  ffmpeg(moving(0.08) + "-pix_fmt rgb24 -c:v png flat.mov");
  // Of the eight ways up, each as the first four numbers of the track's matrix, which ends 36 bytes before
  // the header does.
  const auto [a, b, c, d, filter] =
      GENERATE(table<int, int, int, int, std::string>({{0, 1, -1, 0, "transpose=clock"},
                                                       {0, -1, 1, 0, "transpose=cclock"},
                                                       {-1, 0, 0, -1, "hflip,vflip"},
                                                       {-1, 0, 0, 1, "hflip"},
                                                       {0, 1, 1, 0, "transpose=cclock_flip"}}));
  std::string file = read("flat.mov");
  const std::size_t matrix = file.find("tkhd") + 44;
  for (const auto& [index, value] : {std::pair{0, a}, {1, b}, {3, c}, {4, d}}) {
    file.replace(matrix + 4 * index, 2, {static_cast<char>(value >> 8), static_cast<char>(value)});
  }
  write("turned.mov", file);
  ffmpeg("-i flat.mov -vf " + filter + " -c:v png upright.mov");
  render("turned.mov upright.mov -f grain -o out --ext nut");
  CHECK(digests("out/turned.nut") == digests("out/upright.nut"));
}

TEST_CASE_METHOD(Studio, "a rotated YUV clip comes out upright and says no more of rotation") {
  ffmpeg(moving(0.08) + "flat.mp4");
  std::string file = read("flat.mp4");
  file.replace(file.find("tkhd") + 44, 20, std::string("\0\0\0\0\0\1\0\0\0\0\0\0\xff\xff\0\0\0\0\0\0", 20));
  write("turned.mp4", file);
  render("turned.mp4 -o out.mkv --codec ffv1");
  CHECK(probe("out.mkv", "stream=width,height:stream_side_data=rotation") == "48,64");
  CHECK(digests("out.mkv") == digests("flat.mp4", "-vf transpose=clock"));
}

TEST_CASE_METHOD(Studio, "odd sizes are kept, or padded with their edge where the codec insists") {
  ffmpeg("-f lavfi -i color=white:s=34x22:d=0.08,scale=33:21 -c:v ffv1 in.mkv");
  for (const std::string file : {"out.webm", "out.mov"}) {
    render("in.mkv -o " + file);
    CHECK(probe(file, "stream=width,height") == "33,21");
  }
  CHECK_THAT(run("halation render in.mkv -f grain:amount=0 -o out.mp4").err, mentions("34x22"));
  CHECK(worst_sample(pixels("out.mp4"), std::string(2 * 34 * 22 * 3, '\xff')) <= 2);
}

TEST_CASE_METHOD(Studio, "pixels that are not square keep the picture's shape") {
  ffmpeg(moving(0.04) + "-vf setsar=3/2 in.mp4");
  const auto [arguments, file, shape] = GENERATE(
      table<std::string, std::string, std::string>({{"-o out.mp4", "out.mp4", "64,48,3:2"},
                                                    {"--size 48x -o out.mp4", "out.mp4", "48,24,1:1"},
                                                    {"-o out.png", "out_000000.png", "96,48"}}));
  render("in.mp4 " + arguments);
  CHECK_THAT(probe(file, "stream=width,height,sample_aspect_ratio"), mentions(shape));
}

TEST_CASE_METHOD(Studio, "a change of size in mid-stream is fitted into the first size") {
  ffmpeg(
      fmt::format("-f lavfi -i color=white:s=64x32:d=0.12 -f lavfi -i color=white:s=16x16:d=0.12 "
                  "-map 0 -c:v {0} a.ts -map 1 -c:v {0} b.ts",
                  GENERATE(as<std::string>(), "mpeg2video", "h264")));
  ok("cat a.ts b.ts > in.ts; halation render in.ts -o out.nut");
  require_near(times("out.nut"), {0, 0.04, 0.08, 0.12, 0.16, 0.2}, 1e-6);
  const std::string last = pixels("out.nut", "gray").substr(5 * 64 * 32);
  CHECK(level(last, 16 * 64 + 4) == 0);
  CHECK(level(last, 16 * 64 + 32) >= 253);
}

TEST_CASE_METHOD(Studio, "each container gets its usual codecs") {
  const auto [file, codecs] =
      GENERATE(table<std::string, std::string>({{"out.mp4", "h264,High\naac,LC"},
                                                {"out.mov", "prores,HQ\npcm_s16le,unknown"},
                                                {"out.mkv", "h264,High\npcm_s16le,unknown"},
                                                {"out.webm", "vp9,Profile 0\nopus,unknown"},
                                                {"out.avi", "mjpeg,Baseline\npcm_s16le,unknown"},
                                                {"out.y4m", "rawvideo,unknown"}}));
  ffmpeg("-f lavfi -i color=0xC8281E:s=32x32:d=0.2" + tone(0.2) + "-c:v png -c:a pcm_s16le in.avi");
  render("in.avi -o " + file);
  CHECK(probe(file, "stream=codec_name,profile", "") == codecs);
  CHECK(worst_sample(pixels(file), pixels("in.avi")) <= 2);
  if (file == "out.mp4") CHECK(read(file).find("moov") < read(file).find("mdat"));
}

TEST_CASE_METHOD(Studio, "the default MP4 keeps grain") {
  ffmpeg("-f lavfi -i color=gray:s=128x128:d=0.5 -c:v ffv1 in.mkv");
  const auto roughness = [&](const std::string& file) {
    render("in.mkv -f grain -o " + file);
    const std::string grey = pixels(file, "gray");
    double sum = 0;
    for (std::size_t at = 1; at < grey.size(); ++at)
      sum += std::pow(level(grey, at) - level(grey, at - 1), 2);
    return std::sqrt(sum);
  };
  CHECK(roughness("out.mp4") > 0.85 * roughness("out.nut"));
}

TEST_CASE_METHOD(Studio, "alpha survives WebM and ProRes, in and out") {
  const std::string file = GENERATE("half.webm", "half.mov");
  ffmpeg("-f lavfi -i color=red@0.5:s=32x32:d=0.08,format=rgba -c:v png in.mov");
  render("in.mov -o " + file);
  CHECK(level(pixels(file, "rgba"), 3) == Approx(127).margin(2));
  render(file + " -o back.png");
  CHECK(worst_sample(pixels("back_000001.png", "rgba").substr(0, 4), pixels("in.mov", "rgba").substr(0, 4)) <=
        3);
}

TEST_CASE_METHOD(Studio, "alpha that a look makes reaches the clip") {
  ffmpeg(moving(0.08) + "in.mkv");
  const std::string file = GENERATE("half.webm", "half.mov", "half.png");
  render("in.mkv -f expression:alpha=0.5 -o " + file);
  CHECK(level(pixels(file == "half.png" ? "half_000000.png" : file, "rgba"), 3) == Approx(127).margin(2));
}

TEST_CASE_METHOD(Studio, "a GIF of few colours is exact") {
  ffmpeg(
      "-f lavfi -i \"nullsrc=s=16x16:d=0.2,format=gbrp,geq=r='X*16+N':g='Y*16':b='N*40+1'\" -c:v png in.mov");
  render("in.mov -o out.gif");
  CHECK(worst_sample(pixels("out.gif"), pixels("in.mov")) == 0);
  render("out.gif -o back.nut");
  CHECK(worst_sample(pixels("back.nut"), pixels("in.mov")) == 0);
}

TEST_CASE_METHOD(Studio, "a GIF of many colours gets a fitted palette") {
  ffmpeg(
      "-f lavfi -i \"nullsrc=s=64x64:d=0.2,format=gbrp,geq=r='100+X':g='Y+30*N':b='200-X'\" -c:v png in.mov");
  render("in.mov -o out.gif");
  CHECK(worst_sample(pixels("out.gif"), pixels("in.mov")) <= 10);
}

TEST_CASE_METHOD(Studio, "a GIF lasts as long as its source") {
  const std::string rate = GENERATE("7", "30", "60");
  ffmpeg(moving(1, rate) + "in.mp4");
  render("in.mp4 -o out.gif");
  double total = 0;
  for (const double duration : numbers("out.gif", "packet=duration_time")) {
    CHECK(duration >= 0.02);
    total += duration;
  }
  CHECK(total == Approx(1).margin(0.011));
}

TEST_CASE_METHOD(Studio, "pipes carry Y4M and NUT, with sound") {
  ffmpeg(moving(1) + click(0.5, 1) + "-c:v rawvideo -c:a pcm_s16le in.nut");
  ok("ffmpeg -v error -i in.nut -f yuv4mpegpipe - | halation render - -o - | cat > out.y4m");
  CHECK(digests("out.y4m") == digests("in.nut"));
  ok("cat in.nut | halation render - -o - --ext nut --frames 5:20 | cat > out.nut");
  CHECK(digests("out.nut") == digests("in.nut", "-vf trim=start_frame=5:end_frame=20"));
  CHECK(click_time("out.nut") == Approx(0.3).margin(0.001));
  CHECK(sound("out.nut").size() == 28800);
}

TEST_CASE_METHOD(Studio, "numbered frames are read in numeric order and written by number") {
  ffmpeg(moving(0.48) + click(0.25, 3) +
         "-map 0 -pix_fmt rgb24 f%d.png -map 0 -pix_fmt rgb24 -c:v png in.mov -map 1 sound.wav");
  render("f*.png --sequence --fps 24 --audio sound.wav -o out.mkv --codec ffv1");
  CHECK(digests("out.mkv", "-pix_fmt rgb24") == digests("in.mov"));
  CHECK(times("out.mkv").back() == Approx(11 / 24.0).margin(0.001));
  CHECK(click_time("out.mkv") == Approx(0.25).margin(0.001));
  CHECK(sound("out.mkv").size() == 24000);

  render("in.mov --frames 9: -o frames/ --ext png");
  CHECK(ok("ls -1 $(find frames -name '*.png') | xargs -n1 basename") ==
        "in_000009.png\nin_000010.png\nin_000011.png");
  CHECK(digests(ok("find frames -name in_000010.png")) == digests("f11.png"));
}

TEST_CASE_METHOD(Studio, "a still with a duration is animated") {
  ffmpeg(moving(0.04) + "in.png");
  render("in.png --duration 0.5 --fps 10 -f grain -o out.nut");
  const std::vector<std::string> frames = digests("out.nut");
  CHECK(frames.size() == 5);
  CHECK(frames.front() != frames.back());
}

}  // namespace
}  // namespace halation::test
