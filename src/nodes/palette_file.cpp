#include "nodes/palette_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>
#include <set>

#include "base/text.h"
#include "halation/error.h"

namespace halation {
namespace {

Palette::Entry entry_of(unsigned rgb) {
  return {float(rgb >> 16 & 255) / 255, float(rgb >> 8 & 255) / 255, float(rgb & 255) / 255};
}

Palette checked(std::vector<Palette::Entry> colors, const std::string& origin) {
  if (colors.empty())
    throw UsageError(origin + ": the palette has no colours. Write one a line, such as ff8000.");
  if (colors.size() > Palette::max_colors) {
    throw UsageError(
        fmt::format("{}: more than the limit of {} colours. Use a picture of swatches, or fewer colours.",
                    origin, Palette::max_colors));
  }
  return Palette(std::move(colors));
}

std::optional<unsigned> whole_number(std::string_view word) {
  unsigned number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  return error == std::errc{} && end == word.data() + word.size() ? std::optional(number) : std::nullopt;
}

/// The short form needs its '#', since "255" is more likely a level.
std::optional<unsigned> hex_color(std::string_view word) {
  if (word.starts_with('#')) return parse_color(word.substr(1));
  word.remove_prefix(word.starts_with("0x") ? 2 : 0);
  return word.size() == 6 ? parse_color(word) : std::nullopt;
}

/// A '#' starts a comment, unless what follows is a colour or a slip of the finger away from one.
bool starts_comment(std::string_view word) {
  if (!word.starts_with('#')) return word.starts_with(';') || word.starts_with("//");
  const auto digits = std::ranges::count_if(word, [](unsigned char c) { return std::isxdigit(c) != 0; });
  const auto others = std::ssize(word) - 1 - digits;
  const bool has_numeral = word.find_first_of("0123456789") != std::string_view::npos;
  return digits == 0 || (others > 0 && (digits < 5 || (others > 1 && !has_numeral)));
}

/// Red, green and blue from 0 to 255; a name may follow.
std::optional<unsigned> gimp_color(const std::vector<std::string_view>& fields) {
  unsigned rgb = 0;
  for (std::size_t c = 0; c < 3; ++c) {
    const std::optional<unsigned> level = c < fields.size() ? whole_number(fields[c]) : std::nullopt;
    if (!level || *level > 255) return std::nullopt;
    rgb = rgb << 8 | *level;
  }
  return rgb;
}

}  // namespace

Palette parse_palette(std::string_view text, const std::string& origin) {
  const bool is_gimp = lowercase(trim(text).substr(0, 12)) == "gimp palette";
  const bool has_alpha_first = lowercase(trim(text).substr(0, 11)).find("paint.net") != std::string::npos;
  std::vector<Palette::Entry> colors;
  int number = 0;
  for (const std::string_view line : lines(text)) {
    const auto fail = [&, at = ++number](std::string_view found, const char* expected) {
      throw UsageError(
          fmt::format("{}, line {}: '{:.40}' is not a colour. Write {}.", origin, at, found, expected));
    };
    const std::vector<std::string_view> fields = words(line, " \t,");
    if (fields.empty() || colors.size() > Palette::max_colors) continue;
    if (is_gimp) {
      const bool is_header = lowercase(fields[0]) == "gimp" || fields[0].find(':') != std::string_view::npos;
      if (is_header || fields[0].starts_with('#')) continue;
      const std::optional<unsigned> rgb = gimp_color(fields);
      if (!rgb) fail(trim(line), "red, green and blue from 0 to 255");
      colors.push_back(entry_of(*rgb));
      continue;
    }
    for (const std::string_view field : fields) {
      if (starts_comment(field)) break;
      const std::optional<unsigned> rgb =
          hex_color(field.substr(has_alpha_first && field.size() == 8 ? 2 : 0));
      if (!rgb) fail(field, "six hexadecimal digits, such as ff8000");
      colors.push_back(entry_of(*rgb));
    }
  }
  return checked(std::move(colors), origin);
}

Palette palette_of_picture(const Frame& picture, const std::string& origin) {
  std::set<unsigned> seen;
  std::vector<Palette::Entry> colors;
  for (int y = 0; y < picture.size.height && colors.size() <= Palette::max_colors; ++y) {
    for (int x = 0; x < picture.size.width; ++x) {
      const std::uint8_t* const pixel = picture.row(y) + 4 * x;
      const unsigned rgb = pixel[0] << 16 | pixel[1] << 8 | pixel[2];
      if (pixel[3] > 0 && seen.insert(rgb).second) colors.push_back(entry_of(rgb));
    }
  }
  return checked(std::move(colors), origin);
}

}  // namespace halation
