#pragma once

#include <cstdint>
#include <span>

// A symmetric filter on interleaved 8-bit samples, in 16-bit fixed point: twice the lanes of floats, and no
// channels to part. Weights are in 32768ths, the middle one first, and the whole kernel sums to 1. Between
// the two passes a sample is in 64ths of a level.

namespace halation {

/// rows[0] is the middle row, and rows[2k - 1] and rows[2k] lie k above and below it.
void blur_bytes_down(const std::uint8_t* const* rows, std::span<const std::int16_t> weights,
                     std::int16_t* out, int count);

/// Neighbouring pixels lie `step` samples apart.
void blur_bytes_across(const std::int16_t* in, int step, std::span<const std::int16_t> weights,
                       std::uint8_t* out, int count);

}  // namespace halation
