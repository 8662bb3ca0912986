// Passes in lockstep, shards and joining.

#include "clips/studio.h"

namespace halation::test {
namespace {

/// Changes with the frame's number and its time.
constexpr const char* lively = " -f grain -f 'expression:rgb=source*(0.8+0.2*sin(9*time))' ";

struct PassStudio : Studio {
  PassStudio() {
    write("show.json", R"({"version": 1, "passes": {"mask": {}},
                           "nodes": [{"type": "expression", "rgb": "mask"}]})");
    ffmpeg("-f lavfi -i color=s=64x48:d=1.6 in.mp4");
  }
  std::string shown(const std::string& arguments) const {
    render("in.mp4 -p show.json -o out.nut " + arguments);
    return pixels("out.nut");
  }
};

TEST_CASE_METHOD(PassStudio, "a pass moves in lockstep, as a clip, numbered frames or a still") {
  ok("mkdir frames");
  ffmpeg(moving(1.6) + "-pix_fmt rgb24 -c:v png pass.mkv -pix_fmt rgb24 frames/%d.png");
  const std::string expected = pixels("pass.mkv");
  constexpr std::size_t frame = 64 * 48 * 3;
  for (const std::string source : {"pass.mkv", "frames"}) {
    CHECK(worst_sample(shown("--pass mask=" + source), expected) == 0);
    CHECK(worst_sample(shown("--frames 35: --pass mask=" + source), expected.substr(35 * frame)) == 0);
  }
  CHECK(worst_sample(shown("--pass mask=frames/1.png").substr(39 * frame), expected.substr(0, frame)) == 0);
}

TEST_CASE_METHOD(PassStudio, "a pass that runs short is an error") {
  ffmpeg(moving(1) + "pass.mkv");
  CHECK_THAT(refused("halation render in.mp4 -p show.json --pass mask=pass.mkv -o out.mp4", 3),
             mentions("pass.mkv: the mask pass runs short") && mentions("frame 25"));
  CHECK_FALSE(has("out.mp4"));
}

TEST_CASE_METHOD(Studio, "numbered frames are sharded with no joining") {
  ffmpeg(moving(0.2) + "in.mp4");
  const std::string command = fmt::format("halation render in.mp4 {}", lively);
  ok(fmt::format("{0} -o whole/f.png; {0} --shard 1/2 -o parts/f.png; {0} --shard 2/2 -o parts/f.png",
                 command));
  CHECK(ok("diff -r whole parts; ls parts | wc -l") == "5");
}

TEST_CASE_METHOD(PassStudio, "a clip of data is never colour-converted") {
  ffmpeg(moving(1.6) +
         "-pix_fmt bgr0 -c:v ffv1 -vf setparams=color_trc=smpte2084:color_primaries=bt2020 "
         "-color_trc smpte2084 -color_primaries bt2020 pass.mkv");
  CHECK(worst_sample(shown("--pass mask=pass.mkv"), pixels("pass.mkv")) == 0);
}

TEST_CASE_METHOD(Studio, "joined shards equal a single run: frames, times and sound") {
  const auto [input, extension, options] = GENERATE(table<std::string, std::string, std::string>({
      {"in.mp4", "mkv", "--codec ffv1"},
      {"in.mp4", "mp4", "--crf 0 --frames 7:80"},
      {"in.mov", "mp4", "--crf 0 --fps 24"},
      {"in.mov", "webm", "--encoder-option lossless=1 --frames :40"},
  }));
  CAPTURE(input, extension, options);
  ffmpeg(moving(3, "30000/1001") + tone(3) + "-g 20 " + (input == "in.mov" ? "-c:a pcm_s16le " : "") + input);
  const std::string command = input + lively + options;
  render(command + " -o whole." + extension);
  for (const int part : {1, 2, 3})
    render(fmt::format("{0} --shard {1}/3 -o {1}.{2}", command, part, extension));
  ok(fmt::format("halation join 3.{0} 1.{0} 2.{0} -o joined.{0}", extension));
  CHECK(digests("joined." + extension) == digests("whole." + extension));
  CHECK(times("joined." + extension) == times("whole." + extension));
  CHECK((sound("joined." + extension) == sound("whole." + extension)));
  const std::string timing = "stream=start_time,duration";
  CHECK(probe("joined." + extension, timing, "") == probe("whole." + extension, timing, ""));
}

TEST_CASE_METHOD(Studio, "lossy parts with reordered frames are joined as they are") {
  ffmpeg(moving(1.2) +
         "-vf 'settb=1/1000,setpts=N*N*3+N*20' -fps_mode passthrough -enc_time_base 1:1000 in.mkv");
  const std::string extension = GENERATE("mp4", "mkv");
  std::vector<std::string> expected;
  for (const int part : {1, 2, 3}) {
    render(fmt::format("in.mkv --shard {0}/3 -o {0}.{1}", part, extension));
    for (const std::string& digest : digests(fmt::format("{}.{}", part, extension)))
      expected.push_back(digest);
  }
  ok("halation join [123]." + extension + " -o joined.mp4");
  CHECK(digests("joined.mp4") == expected);
  require_near(times("joined.mp4"), times("in.mkv"), 1e-6);
}

TEST_CASE_METHOD(Studio, "join refuses parts that do not make one whole") {
  ffmpeg(moving(1) + "in.mp4 -vf negate other.mp4");
  ok("for part in 1 2 3; do halation render in.mp4 -f grain --shard $part/3 -o $part.mkv; done");
  const auto message = [&](const std::string& parts) {
    return refused("halation join -o out.mkv " + parts, 3);
  };
  CHECK_THAT(message("1.mkv 3.mkv"), mentions("missing part 2/3"));
  CHECK_THAT(message("1.mkv 2.mkv 2.mkv 3.mkv"), mentions("part 2 is given twice"));
  CHECK_THAT(message("1.mkv in.mp4 3.mkv"), mentions("in.mp4: this is not a part"));
  for (const char* stranger : {"in.mp4 -f grain --shard 2/4", "in.mp4 -f grain --seed 1 --shard 2/3",
                               "in.mp4 --shard 2/3", "other.mp4 -f grain --shard 2/3"}) {
    render(fmt::format("{} -o x.mkv", stranger));
    CHECK_THAT(message("1.mkv x.mkv 3.mkv"), mentions("x.mkv does not belong with 1.mkv"));
  }
  write("x.mkv", read("2.mkv").substr(0, read("2.mkv").size() - 300));
  CHECK_THAT(message("1.mkv x.mkv 3.mkv"), mentions("x.mkv"));
  CHECK_FALSE(has("out.mkv"));
  refused("halation join 1.mkv 2.mkv 3.mkv -y -o 2.mkv", 2);
}

TEST_CASE_METHOD(Studio, "under GNU parallel, a killed worker is retried") {
  ffmpeg(moving(4, "25", "160x120") + tone(4) + "-preset ultrafast in.mp4 -map 0 noise.y4m");
  const std::string command = fmt::format("halation render in.mp4 {} --pass noise=- --codec ffv1", lively);
  // The first try at part 2 gets its pass only up to the middle of that part, and is killed while it waits.
  write("worker", fmt::format(R"sh(
      [ $1 = 2 ] && mkfifo once || exec {0} --shard $1/4 -o parts/$1.mkv < noise.y4m
      {0} --shard 2/4 -o parts/2.mkv < once &
      exec 3> once
      head -c $(($(wc -c < noise.y4m) * 45 / 100)) noise.y4m >&3
      kill -KILL $!
      wait $! || {{ echo "status $?, left: $(ls -A parts | grep 2)" >> failures; exit 1; }})sh",
                              command));
  ok("HOME=$PWD parallel --will-cite -j2 --retries 3 bash worker ::: 1 2 3 4");
  CHECK(read("failures") == "status 137, left: \n");
  ok("halation join parts/*.mkv -o joined.mkv; " + command + " -o whole.mkv < noise.y4m");
  CHECK(digests("joined.mkv") == digests("whole.mkv"));
  CHECK((sound("joined.mkv") == sound("whole.mkv")));
}

}  // namespace
}  // namespace halation::test
