#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/stopwatch.h"
#include "preset/renderer.h"

namespace halation::cli {

/// Standard error, with a progress bar as its last line when it is a terminal. One call at a time.
class Console {
 public:
  Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { clear(); }

  bool is_terminal() const { return is_terminal_; }
  /// Counts the frames of the clip `label`, or files if it is empty. `total` is 0 if unknown.
  void progress(const std::string& label, std::int64_t done, std::int64_t total);
  void say(const std::string& message);
  /// Removes the bar.
  void clear();

 private:
  bool is_terminal_;
  bool bar_is_shown_ = false;
  std::string label_;
  Stopwatch since_start_;
  double last_call_ = 0;
  double label_start_ = 0;
  double next_draw_ = 0;
};

/// "1 file", "2 files"
std::string counted(std::size_t count, const std::string& noun);

/// A table of where the time of `frames` frames went.
std::string profile_table(const std::vector<StageTime>& stages, std::int64_t frames);

}  // namespace halation::cli
