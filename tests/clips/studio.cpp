#include "clips/studio.h"

#include <algorithm>
#include <climits>
#include <cstring>
#include <sstream>
#include <utility>

namespace halation::test {
namespace {

constexpr const char* first_channel = "-af 'pan=mono|c0=c0' -ar 48000 -f f32le .sound";

std::vector<float> samples_of(const std::string& bytes) {
  std::vector<float> samples(bytes.size() / sizeof(float));
  REQUIRE_FALSE(samples.empty());
  std::memcpy(samples.data(), bytes.data(), bytes.size());
  return samples;
}

}  // namespace

std::string Studio::ok(const std::string& command) const {
  Outcome outcome = run("set -eo pipefail\n" + command);
  INFO(command << "\n" << outcome.err);
  REQUIRE(outcome.status == 0);
  while (outcome.out.ends_with('\n')) outcome.out.pop_back();
  return outcome.out;
}

std::string Studio::refused(const std::string& command, int status) const {
  const Outcome outcome = run(command);
  INFO(command << "\n" << outcome.err);
  CHECK(outcome.status == status);
  return outcome.err;
}

std::string Studio::probe(const std::string& file, const std::string& entries,
                          const std::string& streams) const {
  return ok(fmt::format("ffprobe -v error {} -show_entries {} -of csv=p=0 'file:{}' | sed 's/,*$//; /^$/d'",
                        streams.empty() ? "" : "-select_streams " + streams, entries, file));
}

std::vector<double> Studio::numbers(const std::string& file, const std::string& entries,
                                    const std::string& streams) const {
  std::istringstream lines(probe(file, entries, streams));
  std::vector<double> values;
  for (std::string line; std::getline(lines, line);) values.push_back(std::stod(line));
  return values;
}

std::vector<double> Studio::times(const std::string& file) const {
  return numbers(file, "frame=best_effort_timestamp_time");
}

std::vector<std::string> Studio::digests(const std::string& file, const std::string& options) const {
  std::istringstream lines(
      ffmpeg(fmt::format("-i 'file:{}' -map v -fps_mode passthrough {} -f framemd5 -", file, options)));
  std::vector<std::string> found;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with('#')) found.push_back(line.substr(line.rfind(' ') + 1));
  }
  REQUIRE_FALSE(found.empty());
  return found;
}

std::string Studio::pixels(const std::string& file, const std::string& format) const {
  ffmpeg(
      fmt::format("{} -i 'file:{}' -fps_mode passthrough -vf scale=flags=accurate_rnd+full_chroma_int "
                  "-pix_fmt {} -f rawvideo .pixels",
                  file.ends_with(".webm") ? "-c:v libvpx-vp9" : "", file, format));
  return read(".pixels");
}

std::vector<float> Studio::sound(const std::string& file) const {
  ffmpeg(fmt::format("-i 'file:{}' -map a:0 {}", file, first_channel));
  return samples_of(read(".sound"));
}

double Studio::click_time(const std::string& file, int track) const {
  // Each decoded block is placed by its own timestamp, as a player does.
  std::istringstream lines(
      ffmpeg(fmt::format("-copyts -i 'file:{0}' -map a:{1} {2} -map v -map a:{1} -ar 48000 "
                         "-fps_mode passthrough -enc_time_base:v 1/48000 -f framecrc -",
                         file, track, first_channel)));
  const std::vector<float> samples = samples_of(read(".sound"));
  long left = std::ranges::max_element(samples) - samples.begin();
  long first_frame = LONG_MAX;
  long loudest = 0;
  for (std::string line; std::getline(lines, line);) {
    int stream = 0;
    long pts = 0;
    long length = 0;
    if (std::sscanf(line.c_str(), "%d, %*d, %ld, %ld", &stream, &pts, &length) != 3) continue;
    if (stream == 0) first_frame = std::min(first_frame, pts);
    if (stream == 1 && left >= 0) loudest = pts + std::exchange(left, left - length);
  }
  return static_cast<double>(loudest - first_frame) / 48000;
}

int worst_sample(const std::string& a, const std::string& b) {
  REQUIRE(a.size() == b.size());
  REQUIRE_FALSE(a.empty());
  int worst = 0;
  for (std::size_t at = 0; at < a.size(); ++at) {
    worst = std::max(worst, std::abs(static_cast<unsigned char>(a[at]) - static_cast<unsigned char>(b[at])));
  }
  return worst;
}

void require_near(const std::vector<double>& actual, const std::vector<double>& expected, double margin) {
  REQUIRE(actual.size() == expected.size());
  for (std::size_t at = 0; at < actual.size(); ++at)
    REQUIRE(actual[at] == Approx(expected[at]).margin(margin));
}

}  // namespace halation::test
