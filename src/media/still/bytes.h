#pragma once

#include <cstdint>
#include <string_view>

#include "halation/error.h"

namespace halation {

inline constexpr const char* ends_early = "it ends early";

/// Why a decoder gave up. decode_still() adds the file's name, its format and the remedy.
class Damaged : public Error {
 public:
  using Error::Error;
};

inline const std::uint8_t* data_of(std::string_view bytes) {
  return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

/// `size` bytes at `offset`. Like the two functions below, it throws Damaged if they are not all there.
inline std::string_view slice(std::string_view bytes, std::size_t offset, std::size_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) throw Damaged(ends_early);
  return bytes.substr(offset, size);
}

inline std::uint32_t big_endian(std::string_view bytes, std::size_t offset, int size) {
  std::uint32_t value = 0;
  for (const char byte : slice(bytes, offset, size)) value = value << 8 | std::uint8_t(byte);
  return value;
}

inline std::uint32_t little_endian(std::string_view bytes, std::size_t offset, int size) {
  return __builtin_bswap32(big_endian(bytes, offset, size)) >> (32 - 8 * size);
}

}  // namespace halation
