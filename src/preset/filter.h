#pragma once

#include "preset/preset.h"

namespace halation {

/// The step that `-f NODE:key=value:...` stands for. Throws UsageError.
Step parse_filter(const std::string& text, const std::filesystem::path& folder);

}  // namespace halation
