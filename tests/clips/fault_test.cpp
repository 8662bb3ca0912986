// Damaged inputs, failing outputs, odd names and mistakes.

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "clips/studio.h"

namespace halation::test {
namespace {

TEST_CASE_METHOD(Studio, "a truncated clip is never a success") {
  const auto [make, file] = GENERATE(table<std::string, std::string>({{"", "in.mp4"},
                                                                      {"-movflags +faststart", "in.mp4"},
                                                                      {"", "in.mkv"},
                                                                      {"-c:v mjpeg", "in.avi"},
                                                                      {"", "in.ts"},
                                                                      {"", "in.gif"},
                                                                      {"", "in.y4m"},
                                                                      {"-c:v ffv1", "in.nut"},
                                                                      {tone(2), "in.flv"},
                                                                      {"", "in.ogv"},
                                                                      {"", "in.apng"},
                                                                      {"", "in.wmv"}}));
  CAPTURE(make, file);
  ffmpeg(moving(2) + make + " " + file);
  const std::string whole = read(file);
  // Within a packet, and just before one.
  std::vector<std::size_t> lengths{whole.size() * 2 / 3 + 1};
  if (file == "in.mp4" || file == "in.mkv" || file == "in.avi" || file == "in.gif") {
    lengths.push_back(static_cast<std::size_t>(numbers(file, "packet=pos").at(40)));
  }
  for (const std::size_t length : lengths) {
    write(file, whole.substr(0, length));
    CHECK_THAT(refused("halation render -o out.mkv " + file, 3),
               mentions(file + ": ") && mentions("truncated"));
    CHECK(ok("ls -A") == file);
  }
}

TEST_CASE_METHOD(Studio, "damage within a frame is reported") {
  const std::string make = GENERATE("-crf 5", "-c:v ffv1 -level 3", "-c:v mjpeg -q:v 1");
  CAPTURE(make);
  ffmpeg(moving(1, "25", "128x96") + make + " in.mov");
  std::string bytes = read("in.mov");
  bytes.replace(static_cast<std::size_t>(numbers("in.mov", "packet=pos").at(0)) + 1500, 200, 200, '\xff');
  write("in.mov", bytes);
  CHECK_THAT(refused("halation render in.mov -o out.mp4", 3), mentions("damaged"));
  CHECK_FALSE(has("out.mp4"));
}

TEST_CASE_METHOD(Studio, "a full disk leaves nothing behind and harms no existing file") {
  ffmpeg(moving(2) + tone(2) + "in.mp4");
  write("out.mp4", "precious");
  CHECK_THAT(refused("ulimit -f 8; halation render in.mp4 -y -o out.mp4", 3), mentions("out.mp4"));
  CHECK(read("out.mp4") == "precious");
  CHECK(ok("ls -A") == "in.mp4\nout.mp4");
  CHECK_THAT(refused("halation render in.mp4 -o - > /dev/full", 3), mentions("standard output"));
  CHECK_THAT(refused("halation render in.mp4 -o in.mp4/out.mp4", 3), mentions("in.mp4/out.mp4"));
}

TEST_CASE_METHOD(Studio, "a signal in mid-render leaves nothing behind and harms no existing file") {
  const auto [signal, status] =
      GENERATE(table<std::string, int>({{"INT", 130}, {"TERM", 143}, {"KILL", 137}}));
  ffmpeg(moving(4, "25", "128x96") + "in.y4m");
  write("out.mp4", "precious");
  // The pipe holds far less than the clip, so once cat is done the render is well under way.
  refused(
      fmt::format("set -m; mkfifo .pipe; halation render - -y -o out.mp4 < .pipe & exec 3> .pipe; rm .pipe\n"
                  "cat in.y4m >&3; kill -{} $!; wait $!",
                  signal),
      status);
  CHECK(read("out.mp4") == "precious");
  CHECK(ok("ls -A") == "in.y4m\nout.mp4");
}

TEST_CASE_METHOD(Studio, "names are only names") {
  ffmpeg(moving(0.08) + tone(0.08) + "in.mp4");
  for (const std::string name : {"100%d %03d", "concat:a|b", "pipe:1", "-dash [1] #2", "картинка 画面"}) {
    write(name + ".mp4", read("in.mp4"));
    ok(fmt::format("halation render --output='{0}.mkv' -- '{0}.mp4'", name));
    CHECK(probe(name + ".mkv", "stream=codec_name", "") == "h264\naac");
  }
}

TEST_CASE_METHOD(Studio, "a playlist opens no other file and no connection") {
  const int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t length = sizeof address;
  REQUIRE(bind(listener, reinterpret_cast<sockaddr*>(&address), length) == 0);
  REQUIRE(listen(listener, 4) == 0);
  REQUIRE(getsockname(listener, reinterpret_cast<sockaddr*>(&address), &length) == 0);
  const std::string url = fmt::format("http://127.0.0.1:{}/real.ts", ntohs(address.sin_port));

  ffmpeg(moving(0.08) + "real.ts");
  const std::string hls = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:1,\n";
  for (const std::string& list : {hls + url + "\n#EXT-X-ENDLIST\n", hls + "real.ts\n#EXT-X-ENDLIST\n",
                                  std::string("ffconcat version 1.0\nfile real.ts\n")}) {
    write("list.mp4", list);
    refused("timeout 10 halation render list.mp4 -o out.mp4", 3);
    refused("timeout 10 halation render real.ts --audio list.mp4 -o out.mp4", 3);
  }
  refused("timeout 10 halation render real.ts -o out.mp4 --audio " + url, 3);
  CHECK_FALSE(has("out.mp4"));
  CHECK(accept(listener, nullptr, nullptr) < 0);
  close(listener);
}

TEST_CASE_METHOD(Studio, "an absurd size is refused before it is allocated") {
  write("huge.y4m", "YUV4MPEG2 W40000 H64 F25:1 Ip A1:1 C420jpeg\nFRAME\n");
  CHECK_THAT(refused("halation render huge.y4m -o out.mp4", 3), mentions("40000x64"));
}

TEST_CASE_METHOD(Studio, "mistakes are named with their remedy, before any work") {
  ffmpeg(moving(0.2) + "in.mp4");
  const auto message = [&](const std::string& arguments) {
    return refused("halation render in.mp4 " + arguments, 2);
  };
  CHECK_THAT(message("-o out.webm --codec libx999"), mentions("libx999") && mentions("libvpx-vp9"));
  CHECK_THAT(message("-o out.webm --codec libx264"), mentions("cannot hold") && mentions("libvpx-vp9"));
  CHECK_THAT(message("-o out.mp4 --pixel-format rgba"), mentions("yuv444p"));
  CHECK_THAT(message("-o out.mp4 --encoder-option prest=fast"), mentions("'preset'"));
  CHECK_THAT(message("-o out.mp4 --encoder-option preset=warp"), mentions("warp"));
  CHECK_THAT(message("-o out.mov --crf 20"), mentions("--crf"));
  CHECK_THAT(message("-o out.mp4 --frames 5:"), mentions("has 5 frames"));
  CHECK_THAT(message("-o out.gif --shard 1/2"), mentions("cannot be joined"));
  CHECK_THAT(message("-o out.mp4 --shard 1/6"), mentions("too few frames"));
  CHECK(ok("ls -A") == "in.mp4");
}

TEST_CASE_METHOD(Studio, "stills work without the FFmpeg module, and clips say that it is missing") {
  ffmpeg(moving(0.04) + "in.mp4 in.png");
  ok("cp \"$(command -v halation)\" alone; ./alone render in.png -o out.png");
  CHECK_THAT(refused("./alone render in.mp4 -o out.mp4", 3), mentions("libhalation_ffmpeg.so"));
}

#ifndef HALATION_SANITIZED
TEST_CASE_METHOD(Studio, "memory does not grow with a clip's length") {
  ffmpeg(moving(30, "10", "96x64") + tone(30) + "-preset ultrafast -c:a ac3 short.mkv");
  ffmpeg("-stream_loop 9 -i short.mkv -c copy long.mkv");
  const auto peak = [&](const std::string& file) {
    return std::stod(
        ok("command time -f %M halation render -y -f grain --encoder-option preset=ultrafast -o out.mkv " +
           file + " 2>&1 | tail -1"));
  };
  CHECK(peak("long.mkv") < 1.1 * peak("short.mkv"));
}
#endif

}  // namespace
}  // namespace halation::test
