#pragma once

#include <functional>

#include "image/frame.h"

// What several codecs do to grey and RGB frames.
namespace halation {

/// Calls `work` with 0 to count - 1 on oneTBB's threads. While it waits, the caller takes up no other picture
/// of its batch, which would hold this one's memory for longer.
void for_each_in_parallel(int count, const std::function<void(int)>& work);

/// Whether red, green and blue are equal in every pixel.
bool is_grey(const Frame& frame);

/// Copies a row into `format`, which has the frame's sample type. Grey takes the red, RGB repeats a grey, and
/// alpha may be dropped.
void copy_row(const Frame& frame, int y, const PixelFormat& format, std::uint8_t* out);
/// The same for a whole frame, leaving no gaps between its rows.
Frame repacked(const Frame& frame, const PixelFormat& format);

/// Divides colours by their alpha, where that is above zero.
void unpremultiply(const Frame& frame);

}  // namespace halation
