#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "media/clip/reader.h"

namespace halation {

/// A place between two frames of the output.
struct Boundary {
  std::int64_t number = 0;  ///< Of the frame that starts here.
  std::int64_t tick = 0;
};

/// Maps the input's frames to the output's: one for one, or onto a constant rate, where each output frame
/// shows what is on screen as it starts. It keeps no state, so every shard agrees with a single run.
class Pacer {
 public:
  Pacer(const ClipInfo& input, std::optional<Rational> rate) : input_(input), output_(input), rate_(rate) {
    if (!rate) return;
    // Ticks much finer than frames, so that the picture can start where it did against the sound.
    while (rate->num * fineness_ < 10'000) fineness_ *= 2;
    output_.frame_rate = *rate;
    output_.time_base = {1, rate->num * fineness_};
    output_.first_start = std::llround(static_cast<double>(input.first_start) * input.time_base.value() *
                                       output_.time_base.den);
  }

  const ClipInfo& output() const { return output_; }

  /// Where the input's frame `index`, which starts at tick `start`, begins in the output.
  Boundary boundary(std::int64_t index, std::int64_t start) const {
    if (!rate_) return {index, start};
    // Matroska rounds times to milliseconds, which must not decide which frame is shown.
    const double early = std::min(0.001 * rate_->value(), 0.25);
    const double seconds = static_cast<double>(start - input_.first_start) * input_.time_base.value();
    return at(static_cast<std::int64_t>(std::ceil(seconds * rate_->value() - early)));
  }

  /// Calls `emit` with each output frame that shows `frame`, for as long as it returns true.
  template <class Emit>
  bool pace(const ClipFrame& frame, const Emit& emit) const {
    if (!rate_) return emit(frame);
    const std::int64_t end = boundary(frame.index + 1, frame.start + frame.duration).number;
    for (std::int64_t number = boundary(frame.index, frame.start).number; number < end; ++number) {
      const double time = static_cast<double>(number) * rate_->den / rate_->num;
      if (!emit(ClipFrame{frame.picture, number, time, at(number).tick, at(1).tick - at(0).tick}))
        return false;
    }
    return true;
  }

 private:
  Boundary at(std::int64_t number) const {
    return {number, output_.first_start + number * output_.frame_rate.den * fineness_};
  }

  ClipInfo input_;
  ClipInfo output_;
  std::optional<Rational> rate_;
  int fineness_ = 1;
};

}  // namespace halation
