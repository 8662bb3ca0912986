#include "render/size.h"

#include <fmt/core.h>

#include "base/text.h"
#include "halation/error.h"
#include "image/frame.h"

namespace halation {

Size parse_size(const std::string& text, const std::string& flag) {
  const std::string lower = lowercase(text);
  const std::vector<std::string_view> sides = split(lower, 'x');
  // A side that is left out counts as 1 until the aspect gives it.
  const auto length = [](std::string_view side) {
    return side.empty() ? 1 : parse_integer(side).value_or(0);
  };
  const std::int64_t width = length(sides.front());
  const std::int64_t height = length(sides.back());
  if (sides.size() != 2 || lower == "x" || width < 1 || height < 1) {
    throw UsageError(fmt::format(
        "{}: '{}' is not a size. Write WxH, such as 1280x720, or 1280x or x720 to keep the aspect.", flag,
        text));
  }
  if (!size_is_allowed(width, height)) throw UsageError(flag + ": " + size_refusal(width, height));
  return {sides.front().empty() ? 0 : static_cast<int>(width),
          sides.back().empty() ? 0 : static_cast<int>(height)};
}

}  // namespace halation
