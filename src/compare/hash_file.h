#pragma once

#include <filesystem>

#include "compare/comparison.h"

// A golden that holds a hash of each frame in place of its pixels.
namespace halation {

/// Covers the size, the depth and every sample, but not how a picture was stored: grey, RGB and opaque RGBA
/// of the same colours hash alike. Stored goldens rely on it, so it must never change.
std::string frame_hash(const Frame& frame);

void write_hash_file(const std::filesystem::path& path, const FrameSource& frames, std::int64_t first_frame);

/// Throws MediaError for a file that is damaged or from a later release.
Result compare_with_hash_file(const FrameSource& actual, const std::filesystem::path& path,
                              std::int64_t first_frame);

}  // namespace halation
