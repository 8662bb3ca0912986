#include "kernels/machine.h"

#include <algorithm>
#include <tuple>

#include "kernels/forms.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/machine.cpp"
#include <hwy/foreach_target.h>

#include "kernels/ops-inl.h"
#include "kernels/pixels-inl.h"
#include "kernels/sample-inl.h"

HWY_BEFORE_NAMESPACE();
namespace halation::HWY_NAMESPACE {
namespace {

/// Half of the registers. The emulated target has none, and would only compile slowly.
constexpr int vectors = HWY_TARGET == HWY_EMU128 ? 2 : 8;
constexpr int block = vectors * lanes;
static_assert(block_floats % block == 0);

#define HALATION_EACH_VECTOR _Pragma("GCC unroll 8") for (int v = 0; v < vectors; ++v)

HWY_INLINE void prefetch(const void* at, std::size_t bytes) {
#pragma GCC unroll 4
  for (std::size_t i = 0; i < bytes; i += 64) __builtin_prefetch(static_cast<const char*>(at) + 2048 + i);
}

/// An instruction's operands for one block.
class Operands {
 public:
  HWY_INLINE Operands(const Instruction& instruction, const Slot* slots, std::ptrdiff_t x)
      : instruction_(instruction), slots_(slots), x_(x) {}

  template <class T = float>
  HWY_INLINE T* run(int index) const {
    const Slot& slot = slots_[instruction_.operands[index]];
    return reinterpret_cast<T*>(static_cast<char*>(const_cast<void*>(slot.at)) + x_ * slot.step);
  }
  template <class T>
  HWY_INLINE const T& single(int index) const {
    return *static_cast<const T*>(slots_[instruction_.operands[index]].at);
  }

 private:
  const Instruction& instruction_;
  const Slot* slots_;
  std::ptrdiff_t x_;
};

template <int code, int index>
class Argument {
 public:
  HWY_INLINE explicit Argument(const Operands& operands)
      : run_(is_held || is_scalar ? nullptr : operands.run(index)),
        scalar_(splat(is_scalar ? operands.single<float>(index) : 0)) {}
  HWY_INLINE VF at(int v, VF held) const {
    return is_held ? held : is_scalar ? scalar_ : load(run_ + v * lanes);
  }

 private:
  static constexpr Form form = forms.all[code];
  static constexpr bool is_held = index == form.place || index >= arity(Op(form.variant));
  static constexpr bool is_scalar = (form.scalars >> index & 1) != 0;
  const float* run_;
  VF scalar_;
};

template <int code>
HWY_INLINE void convert(const Operands& operands, VF* held) {
  constexpr Form form = forms.all[code];
  constexpr int channels = form.place;
  using Sample = std::tuple_element_t<form.variant, std::tuple<std::uint8_t, std::uint16_t, float>>;
  if constexpr (form.kind == Form::Kind::unpack) {
    const auto& layout = operands.single<SampleLayout>(1);
    const Sample* const from = operands.run<Sample>(0) + layout.channel;
    const VF scale = splat(layout.level);
    prefetch(from, block * channels * sizeof(Sample));
    HALATION_EACH_VECTOR held[v] = first_samples<Sample, channels>(from + v * lanes * channels) * scale;
  } else {
    const VF white = splat(operands.single<SampleLayout>(4).white);
    auto* const to = operands.run<Sample>(3);
    prefetch(to, block * channels * sizeof(Sample));
    const float* const runs[] = {operands.run(0), operands.run(1), operands.run(2)};
    const auto channel = [&](int c, int v)
                             HWY_ATTR { return c + 1 < channels ? load(runs[c] + v * lanes) : held[v]; };
    HALATION_EACH_VECTOR {
      store_pixels<Sample, channels>(channel(0, v), channel(1, v), channel(2, v), held[v], white,
                                     to + v * lanes * channels);
    }
  }
}

template <int code>
HWY_INLINE void step(const Operands& operands, VF* held) {
  constexpr Form form = forms.all[code];
  if constexpr (code >= forms.count) {
    return;
  } else if constexpr (form.kind == Form::Kind::op) {
    const Argument<code, 0> a(operands);
    const Argument<code, 1> b(operands);
    const Argument<code, 2> c(operands);
    HALATION_EACH_VECTOR held[v] =
        apply<Op(form.variant)>(a.at(v, held[v]), b.at(v, held[v]), c.at(v, held[v]));
  } else if constexpr (form.kind == Form::Kind::store) {
    float* const to = operands.run(0);
    HALATION_EACH_VECTOR store(held[v], to + v * lanes);
  } else if constexpr (form.kind == Form::Kind::load_fixed) {
    const auto* const from = operands.run<std::int16_t>(0);
    HALATION_EACH_VECTOR held[v] = first_samples<std::int16_t, 1>(from + v * lanes) * splat(1 / fixed_white);
  } else if constexpr (form.kind == Form::Kind::store_fixed) {
    store_fixed<vectors>(held, operands.run<std::uint16_t>(0));
  } else if constexpr (form.kind == Form::Kind::unpack_rgb) {
    const auto* const from = operands.run<std::uint8_t>(0);
    float* const red = operands.run(2);
    float* const green = operands.run(3);
    const VF scale = splat(operands.single<SampleLayout>(1).level);
    prefetch(from, 3 * block);
    HALATION_EACH_VECTOR {
      const auto bytes = load_twelves(Bytes(), from + 3 * v * lanes);
      store(channel_of(bytes, 0) * scale, red + v * lanes);
      store(channel_of(bytes, 1) * scale, green + v * lanes);
      held[v] = channel_of(bytes, 2) * scale;
    }
  } else if constexpr (form.kind == Form::Kind::unpack_fixed) {
    const auto* const from = operands.run<std::uint8_t>(0);
    prefetch(from, 3 * block);
    channel_to_fixed<vectors>(from, operands.single<SampleLayout>(1).channel, operands.run<std::int16_t>(2));
  } else if constexpr (form.kind == Form::Kind::pack_grey) {
    auto* const to = operands.run<std::uint8_t>(3);
    const VF white = splat(operands.single<SampleLayout>(4).white);
    prefetch(to, 3 * block);
    HALATION_EACH_VECTOR store_triples(level(held[v], white), triple_bytes, to + 3 * v * lanes);
  } else if constexpr (form.kind == Form::Kind::pack_offset) {
    const auto* const from = operands.run<std::uint8_t>(0);
    auto* const to = operands.run<std::uint8_t>(3);
    prefetch(from, 3 * block);
    prefetch(to, 3 * block);
    HALATION_EACH_VECTOR offset_triples(from + 3 * v * lanes, held[v], to + 3 * v * lanes);
  } else if constexpr (form.kind == Form::Kind::lookup) {
    const auto& table = operands.single<PlaneView>(1);
    const VF last = splat(static_cast<float>(table.size.width - 1));
    HALATION_EACH_VECTOR {
      const VI index = truncated(bounded(held[v], last));
      held[v] = form.variant != 0 ? Positions(index).read(table.data)
                                  : hn::GatherIndex(Floats(), table.data, index);
    }
  } else if constexpr (form.kind == Form::Kind::sample) {
    float run[block];
    HALATION_EACH_VECTOR store(held[v], run + v * lanes);
    sample_run<Sampling(form.variant)>(operands.single<PlaneView>(2), operands.run(0), run, block);
    HALATION_EACH_VECTOR held[v] = load(run + v * lanes);
  } else {
    convert<code>(operands, held);
  }
}

}  // namespace

// Calls X with each code, as three octal digits.
// clang-format off
#define HALATION_EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define HALATION_SIXTY_FOUR(X, n)                                                                   \
  HALATION_EIGHT(X, n##0) HALATION_EIGHT(X, n##1) HALATION_EIGHT(X, n##2) HALATION_EIGHT(X, n##3) \
  HALATION_EIGHT(X, n##4) HALATION_EIGHT(X, n##5) HALATION_EIGHT(X, n##6) HALATION_EIGHT(X, n##7)
#define HALATION_CODES(X) HALATION_SIXTY_FOUR(X, 00) HALATION_SIXTY_FOUR(X, 01) HALATION_EIGHT(X, 020)
#define HALATION_ADDRESS(n) &&handler_##n,
#define HALATION_HANDLER(n)                          \
  handler_##n:                                       \
  step<n>(Operands(*instruction, slots, x), held);   \
  if (HWY_UNLIKELY(++instruction == end)) continue;  \
  goto *handlers[instruction->code];
// clang-format on

// Everything is inlined into one function, which keeps the accumulator in registers. Each handler jumps to
// the next itself: the CPU predicts those many jumps far better than a switch's one.
HWY_FLATTEN void run_blocks(const Instruction* begin, const Instruction* end, const Slot* slots, int first,
                            int last) {
  static const void* const handlers[] = {HALATION_CODES(HALATION_ADDRESS)};
  if (begin == end) return;
  VF held[vectors];
#pragma GCC unroll 8
  for (VF& vector : held) vector = splat(0);
  for (std::ptrdiff_t x = first; x < last; x += block) {
    const Instruction* instruction = begin;
    goto* handlers[instruction->code];
    HALATION_CODES(HALATION_HANDLER)
  }
}

}  // namespace halation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace halation {

HWY_EXPORT(run_blocks);

Instruction::Instruction(const Form& form, const std::array<std::int32_t, 5>& slots)
    : code(
          static_cast<std::int32_t>(std::find(forms.all.begin(), forms.all.end(), form) - forms.all.begin())),
      operands(slots) {}

void execute(std::span<const Instruction> code, const Slot* slots, int first, int end) {
  HWY_DYNAMIC_DISPATCH(run_blocks)(code.data(), code.data() + code.size(), slots, first, end);
}

}  // namespace halation
#endif
