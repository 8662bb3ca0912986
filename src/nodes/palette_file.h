#pragma once

#include <string>
#include <string_view>

#include "image/frame.h"
#include "nodes/palette.h"

// Each throws UsageError, naming `origin`.

namespace halation {

/// A GIMP or Paint.NET palette, or hexadecimal colours on lines or between commas.
Palette parse_palette(std::string_view text, const std::string& origin);

/// The distinct colours of an 8-bit RGBA frame in reading order, without the transparent ones.
Palette palette_of_picture(const Frame& picture, const std::string& origin);

}  // namespace halation
