#include "render/shard.h"

#include <fmt/core.h>

#include "base/text.h"
#include "halation/error.h"

namespace halation {

Shard Shard::parse(std::string_view text) {
  constexpr std::int64_t max_count = 1'000'000;
  const std::vector<std::string_view> parts = split(text, '/');
  const Shard shard{parse_integer(parts.front()).value_or(0), parse_integer(parts.back()).value_or(0)};
  if (parts.size() != 2 || shard.number < 1 || shard.number > shard.count || shard.count > max_count) {
    throw UsageError(fmt::format(
        "--shard: '{}' is not a part of a job. Write K/N, with K from 1 to N and N up to {}, such as 2/8.",
        text, max_count));
  }
  return shard;
}

}  // namespace halation
