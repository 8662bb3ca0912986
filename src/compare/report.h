#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "compare/result.h"

namespace halation {

/// Everything that one run found.
struct Report {
  std::string title;
  std::vector<Result> results;
  /// Goldens that belong to no case.
  std::vector<std::filesystem::path> stale;

  std::int64_t count(Status status) const;
};

/// `text` as valid UTF-8 without control characters, so that a file's name can neither steer a terminal nor
/// break an XML parser.
std::string printable(std::string_view text);

/// A table of the figures, for a lone comparison.
std::string describe_in_full(const Result& result);
/// The status, name and reason, and on a second line the figures if any pixel differs.
std::string describe_briefly(const Result& result);
/// The stale goldens, and a line that counts each status.
std::string summarize(const Report& report);

/// See docs/compare.md for the keys.
std::string json_report(const Report& report);
std::string junit_report(const Report& report);

}  // namespace halation
