#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "kernels/ops.h"
#include "kernels/plane_view.h"
#include "kernels/sample_layout.h"

// The machine that runs per-pixel programs. It takes a block of pixels through every instruction before the
// next block, and holds the latest result in vector registers, the accumulator. A chain of operations
// therefore touches memory only for its other operands, and choosing an instruction costs a fraction of a
// cycle for each vector.

namespace halation {

enum class Sampling : std::uint8_t { nearest, bilinear, bilinear_repeat };

/// Where an operand lives: pixel x's is at `at + x * step` bytes. A step of 0 makes a scalar, or a temporary
/// that holds one block.
struct Slot {
  const void* at = nullptr;
  std::ptrdiff_t step = 0;
};

/// What an instruction does. Its result, if it has one, replaces the accumulator.
struct Form {
  enum class Kind : std::uint8_t {
    op,
    store,
    load_fixed,
    store_fixed,
    unpack,
    unpack_rgb,
    unpack_fixed,
    pack,
    pack_grey,
    pack_offset,
    lookup,
    sample
  };
  static constexpr int nowhere = 7;

  Kind kind = Kind::op;
  std::uint8_t variant = 0;  ///< The Op, SampleType or Sampling.
  std::uint8_t place = 0;    ///< Which operand the accumulator is; for pixels, their channels.
  std::uint8_t scalars = 0;  ///< A bit for each operand that is one float.

  static constexpr Form of(Op op, int accumulator, unsigned scalars) {
    const unsigned others = ((1U << arity(op)) - 1) & ~(1U << accumulator);
    return {Kind::op, std::uint8_t(op), std::uint8_t(accumulator), std::uint8_t(scalars & others)};
  }
  static constexpr Form load(bool scalar) { return of(Op::copy, nowhere, scalar ? 1 : 0); }
  static constexpr Form store() { return {Kind::store}; }
  /// The same for fixed-point samples. What is stored must be in their range.
  static constexpr Form load_fixed() { return {Kind::load_fixed}; }
  static constexpr Form store_fixed() { return {Kind::store_fixed}; }
  /// Reads one channel of the pixels in operand 0, and up to a block past them. Operand 1 is the
  /// SampleLayout.
  static constexpr Form unpack(SampleType type, int channels) {
    return {Kind::unpack, std::uint8_t(type), std::uint8_t(channels)};
  }
  /// The same for all of 8-bit RGB at once: red and green go to operands 2 and 3.
  static constexpr Form unpack_rgb() { return {Kind::unpack_rgb}; }
  /// The same for one channel of 8-bit RGB, straight to the fixed-point samples in operand 2. It leaves the
  /// accumulator alone.
  static constexpr Form unpack_fixed() { return {Kind::unpack_fixed}; }
  /// Writes pixels to operand 3, and garbage up to a block past them. The last channel is the accumulator,
  /// the others are operands 0 on, and operand 4 is the SampleLayout. Integers are clamped and rounded; NaN
  /// becomes 0.
  static constexpr Form pack(SampleType type, int channels) {
    return {Kind::pack, std::uint8_t(type), std::uint8_t(channels)};
  }
  /// The same for 8-bit RGB whose channels are all the accumulator.
  static constexpr Form pack_grey() { return {Kind::pack_grey}; }
  /// The same for the 8-bit RGB pixels in operand 0, each channel plus the accumulator, added as whole
  /// levels.
  static constexpr Form pack_offset() { return {Kind::pack_offset}; }
  /// Reads the one-row PlaneView in operand 1 at the accumulator, rounded down and clamped. It is faster with
  /// `in_order` if neighbouring pixels read neighbouring entries, and slower if not.
  static constexpr Form lookup(bool in_order) { return {Kind::lookup, std::uint8_t(in_order)}; }
  /// Reads the PlaneView in operand 2 at x from operand 0 and y from the accumulator, in pixels with centres
  /// at half-integers. The plane is whole, and its rows repeat their last pixel once. Any position is safe,
  /// NaN too.
  static constexpr Form sample(Sampling sampling) { return {Kind::sample, std::uint8_t(sampling)}; }

  constexpr bool operator==(const Form&) const = default;
};

struct Instruction {
  /// The slots are indices, by operand; the accumulator's is ignored.
  Instruction(const Form& form, const std::array<std::int32_t, 5>& slots);

  std::int32_t code;
  std::array<std::int32_t, 5> operands;
};

/// Runs `code` on the pixels from `first` up to `end`, and on up to a block of garbage after them.
void execute(std::span<const Instruction> code, const Slot* slots, int first, int end);

}  // namespace halation
