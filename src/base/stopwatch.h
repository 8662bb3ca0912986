#pragma once

#include <chrono>
#include <utility>

namespace halation {

/// Measures wall time in seconds, from its construction.
class Stopwatch {
 public:
  double elapsed() const { return Seconds(Clock::now() - start_).count(); }
  /// Returns the time elapsed and starts again.
  double lap() {
    const Clock::time_point now = Clock::now();
    return Seconds(now - std::exchange(start_, now)).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;

  Clock::time_point start_ = Clock::now();
};

}  // namespace halation
