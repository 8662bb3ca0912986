#include "kernels/simd.h"

#include <fmt/core.h>
#include <hwy/targets.h>

#include "base/text.h"
#include "halation/error.h"

namespace halation {
namespace {

const std::vector<std::int64_t>& runnable_targets() {
  static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

}  // namespace

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  for (const std::int64_t target : runnable_targets()) names.push_back(lowercase(hwy::TargetName(target)));
  return names;
}

void select_simd(std::string_view name) {
  const std::vector<std::string> names = simd_targets();
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == lowercase(name) || name == "best") {
      hwy::SetSupportedTargetsForTest(runnable_targets()[i]);
      return;
    }
  }
  throw UsageError(fmt::format("--simd: this CPU has no target '{}'. {}", name, suggest(name, names)));
}

}  // namespace halation
