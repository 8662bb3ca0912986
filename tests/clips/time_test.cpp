// Timestamps, sound, subtitles and chapters.

#include "clips/studio.h"
#include "halation/error.h"
#include "render/clip_job.h"

namespace halation::test {
namespace {

/// Gaps of 20 to 380 ms.
constexpr const char* uneven =
    " -vf 'settb=1/1000,setpts=N*N*20' -fps_mode passthrough -enc_time_base 1:1000 ";

TEST_CASE_METHOD(Studio, "every frame comes once, with its timestamp") {
  const auto [input, output] = GENERATE(table<std::string, std::string>(
      {{"in.mp4", "out.mkv"}, {"in.mkv", "out.mp4"}, {"in.mkv", "out.webm"}}));
  // Written to a pipe, Matroska has no duration in its header.
  ffmpeg(moving(0.44) + uneven + (input == "in.mkv" ? "-f matroska - | cat > in.mkv" : "-bf 0 in.mp4"));
  render(input + " -o " + output);
  const std::vector<double> expected = times(input);
  CHECK(expected.size() == 11);
  require_near(times(output), expected, 1e-6);
}

TEST_CASE_METHOD(Studio, "the last frame keeps its length") {
  ffmpeg(moving(1, "30000/1001") + "in.mp4");
  render("in.mp4 -o out.mp4");
  CHECK(probe("out.mp4", "stream=r_frame_rate,duration") == probe("in.mp4", "stream=r_frame_rate,duration"));
}

TEST_CASE_METHOD(Studio, "--fps gives a constant rate that shows what was on screen") {
  SECTION("from an uneven one") {
    ffmpeg(moving(0.2) + uneven + "-c:v ffv1 in.mkv");
    render("in.mkv --fps 10 --codec ffv1 -o out.mkv");
    const std::vector<std::string> in = digests("in.mkv");
    CHECK(digests("out.mkv") == std::vector{in[0], in[2], in[3], in[3]});
    require_near(times("out.mkv"), {0, 0.1, 0.2, 0.3}, 1e-6);
  }
  SECTION("every other frame of 60, though the times are rounded") {
    ffmpeg(moving(0.5, "60") + "-c:v ffv1 in.mkv");
    render("in.mkv --fps 30 --codec ffv1 -o out.mkv");
    CHECK(digests("out.mkv") == digests("in.mkv", "-vf framestep=2"));
  }
}

TEST_CASE_METHOD(Studio, "every sound track is copied, bit for bit and in sync") {
  ffmpeg(moving(1) + click(0.5, 1) + "-itsoffset 0.2" + click(0.5, 0.8) +
         "-map 0 -map 1 -map 2 -c:a:0 aac -c:a:1 ac3 -metadata:s:a:1 language=fra in.mp4");
  const std::string output = GENERATE("out.mp4", "out.mkv");
  render("in.mp4 -o " + output);
  CHECK(probe(output, "stream_tags=language", "a:1") == "fra");
  for (const int track : {0, 1}) {
    const std::string packets = fmt::format(" -map a:{} -c copy -f data - | md5sum", track);
    CHECK(ffmpeg(fmt::format("-i {}{}", output, packets)) == ffmpeg("-i in.mp4" + packets));
    CHECK(click_time(output, track) == Approx(click_time("in.mp4", track)).margin(0.001));
  }
}

TEST_CASE_METHOD(Studio, "sound that the container cannot hold is transcoded in sync") {
  const auto [make, input, output] = GENERATE(table<std::string, std::string, std::string>({
      {"-c:v mjpeg -c:a pcm_s32le", "in.avi", "out.mp4"},
      {"-c:a pcm_s16le", "in.mkv", "out.webm"},
      {"-c:a libvorbis -ac 6", "in.mkv", "out.mp4"},
      {"-c:a mp2", "in.ts", "out.mp4"},
      {"-c:a libopus", "in.mkv", "out.mov"},
  }));
  CAPTURE(make, output);
  ffmpeg(moving(1) + click(0.5, 1) + "-filter:a 'pan=stereo|c0=c0|c1=c0' " + make + " " + input);
  render(input + " -o " + output);
  if (make.ends_with("6")) CHECK(probe(output, "stream=channel_layout", "a") == "5.1");
  CHECK(click_time(output) == Approx(click_time(input)).margin(0.001));
}

TEST_CASE_METHOD(Studio, "containers without timestamps still keep time") {
  ffmpeg(moving(0.2) + "-itsoffset 0.013" + click(0.1, 0.3) +
         "-vf setpts=N*N -fps_mode passthrough -c:v ffv1 -c:a pcm_s16le in.mkv");
  ok("halation render in.mkv -o out.y4m; halation render in.mkv -o out.avi");
  const std::vector<std::string> frames = digests("out.y4m");
  CHECK(frames.size() == 17);
  CHECK(frames.at(15) == digests("in.mkv").at(3));
  CHECK(click_time("out.avi") == Approx(0.113).margin(0.001));
}

TEST_CASE_METHOD(Studio, "a gap in transcoded sound stays a gap") {
  ffmpeg(moving(1) + click(0.8, 1) + "-af \"aselect='not(between(t,0.2,0.5))'\" -c:a pcm_s16le in.mkv");
  render("in.mkv -o out.mp4");
  CHECK(click_time("out.mp4") == Approx(0.8).margin(0.001));
}

TEST_CASE_METHOD(Studio, "--frames trims the sound to match") {
  const auto [input, output, slack] =
      GENERATE(table<std::string, std::string, double>({{"in.mp4", "out.mp4", 0.001},
                                                        {"in.mov", "out.mp4", 0.001},
                                                        {"in.mov", "out.mov", 0},
                                                        {"in.mp4", "out.mkv", 0.03}}));
  CAPTURE(input, output);
  ffmpeg(moving(3) + click(2, 3) + "-g 10 " + (input == "in.mov" ? "-c:a pcm_s16le " : "") + input);
  render(input + " --frames 43:63 -o " + output);
  const std::vector<double> shown = times(output);
  CHECK(shown.size() == 20);
  CHECK(shown.front() == 0);
  CHECK(click_time(output) == Approx(2 - 43 / 25.0).margin(0.001));
  CHECK(numbers(output, output == "out.mkv" ? "format=duration" : "stream=duration", "a").at(0) ==
        Approx(0.8).margin(slack));
}

TEST_CASE_METHOD(Studio, "subtitles and chapters are kept, and cut with the picture") {
  write("in.srt", "1\n00:00:00,200 --> 00:00:00,800\nOne\n\n2\n00:00:01,000 --> 00:00:01,900\nTwo\n");
  write("chapters",
        ";FFMETADATA1\ntitle=Trailer\n[CHAPTER]\nTIMEBASE=1/10\nSTART=0\nEND=10\ntitle=A\n"
        "[CHAPTER]\nTIMEBASE=1/10\nSTART=10\nEND=16\ntitle=B\n[CHAPTER]\nTIMEBASE=1/"
        "10\nSTART=16\nEND=20\ntitle=C\n");
  ffmpeg(moving(2) + "-i in.srt -f ffmetadata -i chapters -map 0 -map 1 -map_metadata 2 -c:s srt in.mkv");
  const auto subtitles = [&](const std::string& file) {
    return ffmpeg("-i " + file + " -c:s text -f srt - | grep . | tr -d '\\r'");
  };
  const auto chapters = [&](const std::string& file) {
    return probe(file, "chapter=start_time,end_time:chapter_tags=title", "");
  };

  SECTION("through each container in turn") {
    ok("halation render in.mkv -o a.mp4; halation render a.mp4 -o b.webm; halation render b.webm -o c.mkv");
    CHECK(subtitles("c.mkv") == subtitles("in.mkv"));
    CHECK(chapters("c.mkv") == chapters("in.mkv"));
    CHECK(probe("c.mkv", "format_tags=title") == "Trailer");
  }
  SECTION("trimmed") {
    render("in.mkv --frames 10:35 -o out.mkv");
    CHECK(subtitles("out.mkv") ==
          "1\n00:00:00,000 --> 00:00:00,400\nOne\n2\n00:00:00,600 --> 00:00:01,000\nTwo");
    CHECK(chapters("out.mkv") == "0.000000,0.600000,A\n0.600000,1.000000,B");
  }
  SECTION("or said to be left out") {
    CHECK_THAT(run("halation render in.mkv -o out.avi").err,
               mentions("subtitle track 1 (subrip) is left out"));
  }
}

TEST_CASE_METHOD(Studio, "skipping lands on exactly the frame that reading on would give") {
  const auto [make, file] = GENERATE(table<std::string, std::string>({
      {"-g 12 -bf 3", "in.mp4"},
      {"-x264-params open-gop=1:keyint=12:b-adapt=0", "in.mkv"},
      {"-x264-params intra-refresh=1:keyint=12", "in.ts"},
      {"-c:v libvpx -g 30 -auto-alt-ref 1 -lag-in-frames 16", "in.webm"},
      {"-c:v mpeg4 -bf 2", "in.avi"},
  }));
  CAPTURE(make);
  ffmpeg(moving(3) + make + " " + file);
  std::vector<ClipFrame> frames;
  for (const auto reader = ClipReader::open(*this / file); auto frame = reader->next();)
    frames.push_back(*frame);
  REQUIRE(frames.size() == 75);
  CHECK(ClipReader::open(*this / file)->count_frames() == 75);
  for (const int target : {1, 31, 35, 36, 37, 47, 60, 74, 75, 900}) {
    const auto reader = ClipReader::open(*this / file);
    reader->skip_to(target);
    for (int index = target; index < std::min(target + 14, 75); ++index) {
      const ClipFrame frame = reader->next().value_or(ClipFrame{});
      REQUIRE(std::tie(frame.index, frame.start, frame.time) ==
              std::tie(frames[index].index, frames[index].start, frames[index].time));
      REQUIRE(identical(frame.picture, frames[index].picture));
    }
    if (target >= 74) CHECK_FALSE(reader->next());
  }
}

TEST_CASE("ranges and rates are read as people write them") {
  CHECK(FrameRange::parse("3:").first == 3);
  CHECK_FALSE(FrameRange::parse("3:").end);
  CHECK(FrameRange::parse(":8").end == 8);
  for (const char* wrong : {"", "5", "5:5", "9:2", "-1:4", "1.5:4", "a:b", "1:2:3"}) {
    CHECK_THROWS_AS(FrameRange::parse(wrong), UsageError);
  }
  CHECK(parse_frame_rate("60") == Rational{60, 1});
  CHECK(parse_frame_rate("12.5") == Rational{25, 2});
  CHECK(parse_frame_rate("29.97") == Rational{30000, 1001});
  CHECK(parse_frame_rate("23.976") == parse_frame_rate("24000/1001"));
  for (const char* wrong : {"", "0", "-30", "30/0", "1e9", "fast"})
    CHECK_THROWS_AS(parse_frame_rate(wrong), UsageError);
}

}  // namespace
}  // namespace halation::test
