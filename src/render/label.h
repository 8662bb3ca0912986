#pragma once

#include <string_view>

#include "image/frame.h"

namespace halation {

/// Writes one line of UTF-8 `text` in white on the RGB8 `canvas`, inside the `box` whose top left corner is
/// (`left`, `top`). Text that is too long is set smaller, and cut off once it would be illegible.
void draw_label(const Frame& canvas, int left, int top, Size box, std::string_view text);

}  // namespace halation
