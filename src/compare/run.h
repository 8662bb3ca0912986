#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "compare/report.h"

namespace halation {

/// One comparison to make.
struct Check {
  std::string name;
  std::filesystem::path actual;
  std::filesystem::path expected;
  /// An exception becomes the check's result, and the others go on.
  std::function<Result()> run;
};

/// Where to write what a run finds. An empty path asks for nothing.
struct Outputs {
  std::filesystem::path json;
  std::filesystem::path junit;
  std::filesystem::path html;
  /// Folders that take NAME.heat.png and NAME.actual.png for each failure.
  std::filesystem::path heat_maps;
  std::filesystem::path actuals;
  /// A picture that takes the heat map of a lone check, whether or not it fails.
  std::filesystem::path heat_map;
};

struct Run {
  std::string title;
  std::vector<Check> checks;
  std::vector<std::filesystem::path> stale;
  /// The files that are read besides the checks' own. No output may replace any of them.
  std::vector<std::filesystem::path> other_inputs;
};

/// Makes the checks in parallel, holding only a few pictures at a time, and writes the outputs. `announce` is
/// given each result in order.
Report execute(const Run& run, const Outputs& outputs, const std::function<void(const Result&)>& announce);

}  // namespace halation
