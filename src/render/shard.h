#pragma once

#include <cstdint>
#include <string_view>

namespace halation {

/// The `number`th of `count` parts of a job, from 1.
struct Shard {
  std::int64_t number = 1;
  std::int64_t count = 1;

  /// Reads `K/N`. Throws UsageError.
  static Shard parse(std::string_view text);

  /// Whether the item at `index` of a batch or suite is this part's. Items are dealt in turn, since
  /// neighbours tend to cost alike.
  bool takes(std::size_t index) const { return static_cast<std::int64_t>(index) % count == number - 1; }
};

}  // namespace halation
