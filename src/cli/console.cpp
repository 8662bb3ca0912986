#include "cli/console.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace halation::cli {
namespace {

constexpr double seconds_between_draws = 0.1;
constexpr int bar_width = 20;
constexpr std::size_t max_profile_rows = 48;

bool can_redraw_a_line() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::string clock_text(double seconds) {
  const long whole = std::lround(seconds);
  return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                      : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

/// File names may hold control characters, which a terminal would obey.
std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' ' && letter != '\n' && letter != '\t'; }, '?');
  return text;
}

}  // namespace

Console::Console() : is_terminal_(can_redraw_a_line()) {}

void Console::progress(const std::string& label, std::int64_t done, std::int64_t total) {
  if (!is_terminal_) return;
  const double now = since_start_.elapsed();
  if (std::exchange(label_, label) != label) label_start_ = last_call_;
  last_call_ = now;
  if (now < next_draw_ || done == 0) return;
  next_draw_ = now + seconds_between_draws;

  const char* unit = label.empty() ? "files" : "frames";
  const double rate = done / (now - label_start_);
  std::string line = fmt::format("{} {}  {:.1f}/s", done, unit, rate);
  if (total >= done) {
    line = fmt::format("[{:<{}}] {}/{} {}  {:.1f}/s  {} left", std::string(bar_width * done / total, '#'),
                       bar_width, done, total, unit, rate, clock_text((total - done) / rate));
  }
  line += "  " + printable(label);
  std::ranges::replace(line, '\n', '?');
  // A line that wrapped could not be redrawn, so wrapping is off while it is written.
  std::fputs(("\r\x1b[K\x1b[?7l" + line + "\x1b[?7h").c_str(), stderr);
  bar_is_shown_ = true;
}

void Console::say(const std::string& message) {
  clear();
  std::fputs(("halation: " + printable(message) + "\n").c_str(), stderr);
  next_draw_ = 0;
}

void Console::clear() {
  if (std::exchange(bar_is_shown_, false)) std::fputs("\r\x1b[K", stderr);
}

std::string counted(std::size_t count, const std::string& noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string profile_table(const std::vector<StageTime>& stages, std::int64_t frames) {
  double total = 0;
  for (const StageTime& stage : stages) total += stage.seconds;
  if (total <= 0 || frames == 0) return "";
  std::string table = "ms a frame   share  stage (summed over threads)\n";
  const auto add_row = [&](const StageTime& stage) {
    table += fmt::format("{:10.3f}  {:5.1f}%  {}\n", 1000 * stage.seconds / frames,
                         100 * stage.seconds / total, stage.name);
  };
  // Each size in a batch has stages of its own, which would bury the few that matter.
  const double least_shown = stages.size() > max_profile_rows ? total / 100 : 0;
  double rest = 0;
  for (const StageTime& stage : stages) {
    if (stage.seconds >= least_shown) {
      add_row(stage);
    } else {
      rest += stage.seconds;
    }
  }
  if (rest > 0) add_row({"stages under 1% each", rest});
  add_row({"total", total});
  return table;
}

}  // namespace halation::cli
