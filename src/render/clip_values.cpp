#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "base/text.h"
#include "halation/error.h"
#include "render/clip_job.h"

namespace halation {
namespace {

std::optional<std::int64_t> parse_count(std::string_view text) {
  const std::optional<double> number = parse_number(text);
  if (!number || *number < 0 || *number > 1e9 || *number != std::floor(*number)) return std::nullopt;
  return static_cast<std::int64_t>(*number);
}

/// `name` with its runs of digits made equally long, so that they sort as numbers.
std::string numeric_key(const std::string& name) {
  constexpr std::size_t longest_number = 24;
  constexpr const char* digits = "0123456789";
  std::string key;
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t run = std::strspn(name.c_str() + at, digits);
    if (run > 0) key.append(longest_number - std::min(run, longest_number), '0');
    const std::size_t length = run > 0 ? run : std::strcspn(name.c_str() + at, digits);
    key.append(name, at, length);
    at += length;
  }
  return key;
}

}  // namespace

FrameRange FrameRange::parse(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon != text.npos) {
    const std::string_view from = text.substr(0, colon);
    const std::string_view to = text.substr(colon + 1);
    const std::optional<std::int64_t> first = from.empty() ? 0 : parse_count(from);
    const std::optional<std::int64_t> end = parse_count(to);
    if (first && (to.empty() || (end && *end > *first))) return {*first, end};
  }
  throw UsageError(
      fmt::format("--frames: '{}' is no range of frames. Write A:B for frames A up to but not including B, "
                  "such as 0:100.",
                  text));
}

Rational parse_frame_rate(std::string_view text) {
  std::int64_t num = 0;
  std::int64_t den = 1000;
  if (const std::size_t slash = text.find('/'); slash != text.npos) {
    num = parse_count(text.substr(0, slash)).value_or(0);
    den = parse_count(text.substr(slash + 1)).value_or(0);
  } else if (const std::optional<double> rate = parse_number(text); rate && std::abs(*rate) < 1e6) {
    num = std::llround(*rate * 1000);
    // 29.97 and its kin are short for 30000/1001.
    for (const int whole : {24, 30, 48, 60, 120}) {
      if (std::abs(*rate - whole / 1.001) < 0.005) {
        num = whole * 1000;
        den = 1001;
      }
    }
  }
  if (num <= 0 || den <= 0 || num > 1000 * den || den > 1000 * num || std::max(num, den) > 1'000'000) {
    throw UsageError(fmt::format(
        "--fps: '{}' is no frame rate from 0.001 to 1000. Write it as 30, 29.97 or 30000/1001.", text));
  }
  const std::int64_t common = std::gcd(num, den);
  return {static_cast<int>(num / common), static_cast<int>(den / common)};
}

void sort_numerically(std::vector<std::filesystem::path>& files) {
  std::vector<std::pair<std::string, std::string>> keyed;
  keyed.reserve(files.size());
  for (const std::filesystem::path& file : files) keyed.emplace_back(numeric_key(file), file);
  std::ranges::sort(keyed);
  std::ranges::transform(keyed, files.begin(), [](const auto& pair) { return pair.second; });
}

std::filesystem::path numbered_frame(const std::filesystem::path& output, std::int64_t number) {
  return output.parent_path() /
         fmt::format("{}_{:06}{}", output.stem().string(), number, output.extension().string());
}

}  // namespace halation
