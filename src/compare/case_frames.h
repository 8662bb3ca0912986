#pragma once

#include "compare/cases.h"

namespace halation {

/// A case's result: its input's frames if it is plain, and otherwise the pixels that `render` would write to
/// PNG files. It has at least one frame, or throws.
FrameSource frames_of(const Case& item);

}  // namespace halation
