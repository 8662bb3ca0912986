#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace halation {

enum class Effort : std::uint8_t {
  quick,     ///< ISA-L: several times as fast on bytes that seldom repeat.
  thorough,  ///< zlib: finds more of the repeats in flat art, where it is fast too.
};

/// Compresses pieces of one deflate stream apart from each other. Each ends on a byte and none is marked as
/// the last, so they can simply be joined.
class Deflater {
 public:
  explicit Deflater(std::size_t max_bytes);

  /// The result is valid until the next call.
  std::string_view compress(std::span<std::uint8_t> bytes, Effort effort);

 private:
  std::size_t capacity_;
  std::shared_ptr<void> tables_;
  std::shared_ptr<void> output_;
};

}  // namespace halation
