#pragma once

#include <string>

#include "image/format.h"

namespace halation {

/// Reads `WxH`, `Wx` or `xH`. A side that is not given is 0. Throws UsageError, starting with `flag`.
Size parse_size(const std::string& text, const std::string& flag);

}  // namespace halation
