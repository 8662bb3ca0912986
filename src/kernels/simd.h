#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace halation {

/// The SIMD targets that this build can run on this CPU, best first.
std::vector<std::string> simd_targets();

/// Makes kernels use the target `name` from now on; "best" restores the default. Call it while no kernel
/// runs. Throws UsageError for a name that is not among simd_targets().
void select_simd(std::string_view name);

}  // namespace halation
