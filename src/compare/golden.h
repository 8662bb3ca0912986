#pragma once

#include <string>
#include <vector>

#include "compare/cases.h"
#include "compare/run.h"
#include "render/shard.h"

namespace halation {

struct GoldenOptions {
  /// See select_cases().
  std::vector<std::string> patterns;
  Shard shard;
  /// Stores each golden that is missing or fails. One within its tolerance is left alone.
  bool update = false;
};

/// The checks of the chosen cases. They refer to `suite`.
Run plan_goldens(const Suite& suite, const Cases& cases, const GoldenOptions& options);

}  // namespace halation
