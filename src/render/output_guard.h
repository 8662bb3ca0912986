#pragma once

#include "render/batch_plan.h"

namespace halation {

/// Throws UsageError if two jobs would write the same file, or one would replace any of `files_read`. Links
/// and numbered frames count.
void require_safe_outputs(const std::vector<Job>& jobs, const std::vector<std::filesystem::path>& files_read);

/// Throws UsageError if one of `outputs` is any of `files_read`, under whatever name.
void require_not_inputs(const std::vector<std::filesystem::path>& outputs,
                        const std::vector<std::filesystem::path>& files_read);

}  // namespace halation
