#include "base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstring>
#include <fstream>
#include <numeric>

#include "halation/error.h"

namespace halation {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> costs(to.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t i = 0; i < to.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i] ? 0 : 1);
      diagonal = costs[i + 1];
      costs[i + 1] = std::min({replaced, costs[i] + 1, diagonal + 1});
    }
  }
  return costs.back();
}

}  // namespace

std::string read_text_file(const std::filesystem::path& path, std::size_t max_bytes) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::vector<char> block(1 << 16);
  while (file && text.size() <= max_bytes) {
    file.read(block.data(), std::ssize(block));
    text.append(block.data(), file.gcount());
  }
  if (text.size() > max_bytes) {
    throw UsageError(fmt::format("{}: larger than the limit of {} MB. Check that it is the right file.",
                                 path.string(), max_bytes >> 20));
  }
  if (!file.eof()) {
    const char* const cause = std::strerror(errno);
    // In JSON, the backslash of luts\new.cube has become a control character.
    const bool is_windows_path = path.native().find_first_of("\\\b\f\n\r\t") != std::string::npos;
    throw UsageError(fmt::format(
        "{}: cannot be read ({}). {}", path.string(), cause,
        is_windows_path ? "Separate folders with / and not \\." : "Check the path and its permissions."));
  }
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw UsageError(fmt::format("{}: the text is UTF-16. Save it as UTF-8.", path.string()));
  }
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

std::string suggest(std::string_view wrong, const std::vector<std::string>& valid) {
  if (valid.empty()) return "There are none to choose from.";
  const std::string typed = lowercase(wrong.substr(0, 64));
  const auto distance = [&](const std::string& name) {
    const std::string known = lowercase(name);
    const bool contained = typed.size() > 2 && known.find(typed) != std::string::npos;
    return contained ? std::size_t{1} : edit_distance(typed, known);
  };
  const auto nearest = std::min_element(
      valid.begin(), valid.end(), [&](const auto& a, const auto& b) { return distance(a) < distance(b); });
  const std::string question = fmt::format("Did you mean '{}'?", *nearest);
  return valid.size() > 1 && valid.size() <= 16 ? question + " Choices: " + join(valid) + "." : question;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::vector<std::string_view> lines(std::string_view text) {
  std::vector<std::string_view> all;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    all.push_back(text.substr(0, end));
    text.remove_prefix(std::min(text.size(), end + (text.substr(end, 2) == "\r\n" ? 2 : 1)));
  }
  return all;
}

std::vector<std::string_view> words(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> all;
  for (std::size_t start = 0;
       (start = text.find_first_not_of(separators, start)) != std::string_view::npos;) {
    start += all.emplace_back(text.substr(start, text.find_first_of(separators, start) - start)).size();
  }
  return all;
}

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::optional<unsigned> parse_color(std::string_view digits) {
  unsigned rgb = 0;
  const char* const end = std::from_chars(digits.data(), digits.data() + digits.size(), rgb, 16).ptr;
  if (end != digits.data() + digits.size() || (digits.size() != 6 && digits.size() != 3)) return std::nullopt;
  return digits.size() == 6 ? rgb : ((rgb & 0xF00) << 8 | (rgb & 0xF0) << 4 | (rgb & 0xF)) * 0x11;
}

}  // namespace halation
