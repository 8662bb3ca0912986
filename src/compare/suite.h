#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compare/comparison.h"
#include "preset/renderer.h"
#include "render/passes.h"

namespace halation {

enum class Pin : std::uint8_t { picture, hash };

/// One entry of a suite's `cases`, with the suite's defaults filled in and its paths ready to open. A glob or
/// a folder makes it many cases.
struct Recipe {
  std::string place;  ///< The file and the entry, to start a message.
  std::string name;   ///< May be empty.
  std::filesystem::path input;
  LookRequest look;
  PassRequest passes;
  RenderOptions render;
  double time = 0;
  std::optional<FrameRange> frames;
  std::optional<Rational> fps;
  Criteria criteria;
  /// Unset, a still is pinned by its picture and a clip by hashes.
  std::optional<Pin> pin;
};

/// See docs/golden.md.
struct Suite {
  std::filesystem::path file;
  std::filesystem::path goldens;
  std::vector<Recipe> recipes;

  /// Throws UsageError, naming the file, the place and the nearest valid key.
  static Suite read(const std::filesystem::path& file);
};

/// Writes a new suite with one entry for everything in `folder`. `preset` may be empty. Never replaces a
/// file.
void write_suite(const std::filesystem::path& file, const std::filesystem::path& folder,
                 const std::string& preset);

}  // namespace halation
