#pragma once

#include "compare/result.h"

namespace halation {

/// An 8-bit RGB picture of where comparable evidence differs: from purple through red to pale yellow over a
/// dim copy of the expected picture, with ignored pixels striped blue. It shows FLIP if that was measured,
/// and otherwise differences on a logarithmic scale, so that a single level stands out.
Frame heat_map(const Evidence& evidence);

}  // namespace halation
