#include "kernels/sums.h"

#include <algorithm>
#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sums.cpp"
#include <hwy/foreach_target.h>

#include "kernels/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace halation::HWY_NAMESPACE {
namespace {

#define HALATION_EACH_SUM _Pragma("GCC unroll 18") for (int v = 0; v < vectors; ++v)

/// Arithmetic on vectors of floats, or of twice as many fixed-point samples.
template <class Sample>
struct Samples {
  static constexpr bool is_fixed = std::is_same_v<Sample, std::int16_t>;
  using Tag = hn::Repartition<Sample, Floats>;
  using V = hn::Vec<Tag>;
  static constexpr int width = static_cast<int>(hn::MaxLanes(Tag()));

  HWY_INLINE static V repeated(std::uint32_t bits) { return hn::BitCast(Tag(), hn::Set(Words(), bits)); }
  HWY_INLINE static V weight(float value) {
    return hn::Set(Tag(), static_cast<Sample>(is_fixed ? std::min(value * 32768, 32767.0F) : value));
  }
  HWY_INLINE static V scaled(V samples, V weight) {
    if constexpr (is_fixed) {
      return hn::MulFixedPoint15(samples, weight);
    } else {
      return samples * weight;
    }
  }
  HWY_INLINE static V weighed(const Sample* from, V weight) { return scaled(hn::LoadU(Tag(), from), weight); }
};

using Steps = std::span<const WeightedSum::Step>;
using Groups = std::span<const WeightedSum::Group>;

template <class Sample, int vectors>
HWY_INLINE void add_steps(Steps steps, const void* const* runs, std::ptrdiff_t x,
                          typename Samples<Sample>::V* sums) {
  using S = Samples<Sample>;
  const auto start = [&](const WeightedSum::Step& step) {
    const Sample* run = static_cast<const Sample*>(runs[step.run]) + x + step.shift;
    asm("" : "+r"(run));  // Loads through one register are cheaper than through two.
    return run;
  };
  const Sample* run = start(steps[0]);
  auto weight = S::repeated(steps[0].weight);
  HALATION_EACH_SUM sums[v] = S::weighed(run + v * S::width, weight);
  for (const WeightedSum::Step& step : steps.subspan(1)) {
    run = start(step);
    weight = S::repeated(step.weight);
    HALATION_EACH_SUM sums[v] = sums[v] + S::weighed(run + v * S::width, weight);
  }
}

template <class Sample, int vectors>
HWY_INLINE void add_block(Steps steps, Groups groups, const void* const* runs, std::ptrdiff_t x,
                          Sample* out) {
  using S = Samples<Sample>;
  const typename S::Tag tag;
  typename S::V sums[vectors];
  if (!S::is_fixed || groups.empty()) {
    add_steps<Sample, vectors>(steps, runs, x, sums);
    HALATION_EACH_SUM hn::StoreU(sums[v], tag, out + v * S::width);
    return;
  }
  HALATION_EACH_SUM hn::StoreU(hn::Zero(tag), tag, out + v * S::width);
  for (std::size_t first = 0; const WeightedSum::Group& group : groups) {
    add_steps<Sample, vectors>(steps.subspan(first, group.end - first), runs, x, sums);
    const auto gain = S::repeated(group.gain);
    HALATION_EACH_SUM {
      Sample* const to = out + v * S::width;
      hn::StoreU(hn::LoadU(tag, to) + S::scaled(sums[v], gain), tag, to);
    }
    first = group.end;
  }
}

/// Half of the registers hold sums, so that fetching a term costs little beside adding it.
constexpr int block_vectors = lanes == 16 ? 16 : 8;

/// A last block, as short as holds `count` samples.
template <class Sample, int vectors>
HWY_INLINE void add_rest(Steps steps, Groups groups, const void* const* runs, std::ptrdiff_t x, Sample* out,
                         std::ptrdiff_t count) {
  if constexpr (vectors > 2) {
    if (count <= (vectors - 2) * Samples<Sample>::width)
      return add_rest<Sample, vectors - 2>(steps, groups, runs, x, out, count);
  }
  add_block<Sample, vectors>(steps, groups, runs, x, out);
}

template <class Sample>
void add_runs(Steps steps, Groups groups, const void* const* runs, int offset, Sample* out, int count) {
  constexpr int width = Samples<Sample>::width;
  std::ptrdiff_t x = 0;
  for (; count - x > (block_vectors + 2) * width; x += block_vectors * width)
    add_block<Sample, block_vectors>(steps, groups, runs, offset + x, out + x);
  add_rest<Sample, block_vectors + 2>(steps, groups, runs, offset + x, out + x, count - x);
}

/// Pairs of weights alternate across lanes, so that even and odd lanes need parting only once. `known_taps`
/// is `taps` or 0; knowing the number keeps the weights in registers.
template <class Sample, std::size_t known_taps>
void halve(const Sample* HWY_RESTRICT in, const float* HWY_RESTRICT weights, std::size_t taps,
           Sample* HWY_RESTRICT out, int count) {
  using S = Samples<Sample>;
  const typename S::Tag tag;
  const auto pair = [&](std::size_t t)
                        HWY_ATTR { return hn::OddEven(S::weight(weights[t + 1]), S::weight(weights[t])); };
  const auto first = pair(0);
  const auto second = pair(taps > 2 ? 2 : 0);
  for (std::ptrdiff_t x = 0; x < count; x += S::width) {
    auto low = S::weighed(in + 2 * x, first);
    auto high = S::weighed(in + 2 * x + S::width, first);
    for (std::size_t t = 2; t < (known_taps > 0 ? known_taps : taps); t += 2) {
      const auto next = t == 2 ? second : pair(t);
      low = low + S::weighed(in + 2 * x + t, next);
      high = high + S::weighed(in + 2 * x + t + S::width, next);
    }
    hn::StoreU(hn::ConcatEven(tag, high, low) + hn::ConcatOdd(tag, high, low), tag, out + x);
  }
}

template <class Sample>
void interleave(const Sample* even, const Sample* odd, const float* weights, Sample* out, int count) {
  using S = Samples<Sample>;
  const typename S::V w[] = {S::weight(weights[0]), S::weight(weights[1]), S::weight(weights[2]),
                             S::weight(weights[3])};
  for (std::ptrdiff_t x = 0; 2 * x < count; x += S::width) {
    hn::StoreInterleaved2(S::weighed(even + x, w[0]) + S::weighed(even + x + 1, w[1]),
                          S::weighed(odd + x, w[2]) + S::weighed(odd + x + 1, w[3]), typename S::Tag(),
                          out + 2 * x);
  }
}

/// Calls `kernel` with `out` as a pointer to samples of that precision.
template <class Kernel>
HWY_INLINE void typed(Precision precision, void* out, const Kernel& kernel) {
  precision == Precision::fixed ? kernel(static_cast<std::int16_t*>(out)) : kernel(static_cast<float*>(out));
}

}  // namespace

void runs(Precision precision, Steps steps, Groups groups, const void* const* starts, int offset, void* out,
          int count) {
  typed(precision, out, [&](auto* to) HWY_ATTR { add_runs(steps, groups, starts, offset, to, count); });
}

void halving(Precision precision, const void* in, std::span<const float> weights, void* out, int count) {
  typed(precision, out, [&]<class Sample>(Sample* to) HWY_ATTR {
    (weights.size() == 4 ? halve<Sample, 4> : halve<Sample, 0>)(static_cast<const Sample*>(in),
                                                                weights.data(), weights.size(), to, count);
  });
}

void doubling(Precision precision, const void* even, const void* odd, const float* weights, void* out,
              int count) {
  typed(precision, out, [&]<class Sample>(Sample* to) HWY_ATTR {
    interleave(static_cast<const Sample*>(even), static_cast<const Sample*>(odd), weights, to, count);
  });
}

void scattered(const float* in, const std::int32_t* first, const float* weights, int taps, float* out,
               int count) {
  const std::ptrdiff_t stride = round_up(count);
  for (std::ptrdiff_t x = 0; x < count; x += lanes) {
    const Positions positions(hn::LoadU(Ints(), first + x));
    VF sum = positions.read(in) * load(weights + x);
    for (int t = 1; t < taps; ++t) sum = sum + positions.read(in + t) * load(weights + t * stride + x);
    store(sum, out + x);
  }
}

}  // namespace halation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace halation {
namespace {

/// In 32768ths, in both halves of a word.
std::uint32_t fixed_pair(long weight) {
  return static_cast<std::uint16_t>(std::clamp(weight, -32767L, 32767L)) * 0x10001U;
}

}  // namespace

HWY_EXPORT(runs);
HWY_EXPORT(halving);
HWY_EXPORT(doubling);
HWY_EXPORT(scattered);

WeightedSum::WeightedSum(Precision precision, std::span<const Term> terms) : precision_(precision) {
  steps_.reserve(terms.size());
  for (const Term& term : terms)
    steps_.push_back({term.run, term.shift, std::bit_cast<std::uint32_t>(term.weight)});
  if (precision == Precision::floats) return;

  constexpr std::size_t largest_group = 32;
  const std::size_t groups = (terms.size() + largest_group - 1) / largest_group;
  for (std::size_t group = 1, first = 0; group <= groups; ++group) {
    const std::size_t end = terms.size() * group / groups;
    double magnitude = 0;
    for (std::size_t i = first; i < end; ++i) magnitude += std::abs(terms[i].weight);
    const bool is_scaled = groups > 1 || (terms.size() > 4 && magnitude < 0.5);
    const long gain = is_scaled ? std::min(static_cast<long>(magnitude * 32768) + 1, 32767L) : 32768;
    if (is_scaled) groups_.push_back({static_cast<std::uint32_t>(end), fixed_pair(gain)});
    // Rounding the running total keeps the weights' sum, and with it flat colours.
    double total = 0;
    for (; first < end; ++first) {
      const long before = std::lround(total);
      total += terms[first].weight * 0x1p30 / double(gain);
      steps_[first].weight = fixed_pair(std::lround(total) - before);
    }
  }
}

void WeightedSum::run(const void* const* starts, int offset, void* out, int count) const {
  HWY_DYNAMIC_DISPATCH(runs)(precision_, steps_, groups_, starts, offset, out, count);
}

void sum_halving(Precision precision, const void* in, std::span<const float> weights, void* out, int count) {
  HWY_DYNAMIC_DISPATCH(halving)(precision, in, weights, out, count);
}

void sum_doubling(Precision precision, const void* even, const void* odd, const float* weights, void* out,
                  int count) {
  HWY_DYNAMIC_DISPATCH(doubling)(precision, even, odd, weights, out, count);
}

void sum_scattered(const float* in, const std::int32_t* first, const float* weights, int taps, float* out,
                   int count) {
  HWY_DYNAMIC_DISPATCH(scattered)(in, first, weights, taps, out, count);
}

}  // namespace halation
#endif
