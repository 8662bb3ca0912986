#include "nodes/parameter.h"

#include <fmt/core.h>

#include "base/text.h"

namespace halation {

using Kind = Parameter::Kind;

std::string Parameter::accepts() const {
  const bool bounded = min > -1e9 || max < 1e9;
  std::string range = !bounded      ? "any number"
                      : max >= 1e9  ? fmt::format("{} or more", min)
                      : min <= -1e9 ? fmt::format("{} or less", max)
                                    : fmt::format("{} to {}", min, max);
  switch (kind) {
    case Kind::number:
      return range;
    case Kind::length:
      return range + " pixels";
    case Kind::integer:
      return range + ", whole";
    case Kind::flag:
      return "true, false";
    case Kind::pair:
      return bounded ? "x,y, each " + range : "x,y";
    case Kind::color:
      return bounded ? "#rrggbb, or r,g,b with white at 1, each " + range
                     : "#rrggbb, or r,g,b with white at 1";
    case Kind::direction:
      return "x,y,z";
    case Kind::formula:
      return "per-pixel expression";
    case Kind::choice:
      return join(choices);
    case Kind::picture:
      return "node or pass";
    case Kind::file:
      break;
  }
  return "file";
}

namespace param {

Parameter number(Text name, Text initial, double min, double max, Text help) {
  return {name, Kind::number, initial, min, max, help};
}
Parameter length(Text name, Text initial, double max, Text help) {
  return {name, Kind::length, initial, 0, max, help};
}
Parameter integer(Text name, Text initial, int min, int max, Text help) {
  return {name, Kind::integer, initial, double(min), double(max), help};
}
Parameter angle(Text name, Text initial, Text help) { return number(name, initial, -1e9, 1e9, help); }
Parameter flag(Text name, bool initial, Text help) {
  return {name, Kind::flag, initial ? "true" : "false", 0, 1, help};
}
Parameter pair(Text name, Text initial, Text help) { return {name, Kind::pair, initial, -1e9, 1e9, help}; }
Parameter color(Text name, Text initial, Text help) { return {name, Kind::color, initial, -16, 16, help}; }
Parameter direction(Text name, Text initial, Text help) {
  return {name, Kind::direction, initial, -1e9, 1e9, help};
}
Parameter formula(Text name, Text initial, Text help) {
  return {name, Kind::formula, initial, -1e9, 1e9, help};
}
Parameter picture(Text name, Text initial, Text help) { return {name, Kind::picture, initial, 0, 0, help}; }
Parameter file(Text name, Text initial, Text help) { return {name, Kind::file, initial, 0, 0, help}; }

Parameter choice(Text name, Text choices, Text help) {
  const std::vector<std::string_view> words = split(choices, ' ');
  return {name, Kind::choice, std::string(words.front()), 0, 0, help, {words.begin(), words.end()}};
}

}  // namespace param
}  // namespace halation
