#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "support/scratch.h"

namespace halation::test {

inline const std::filesystem::path checkout = HALATION_SOURCE_DIR;

/// Fenced code.
struct Block {
  std::string place;  ///< page:line
  std::string language;
  std::string file;  ///< From a fence such as ```json file=glow.json
  std::string text;
};

struct Page {
  explicit Page(const std::filesystem::path& file);
  /// Writes the blocks that name a file, as a reader who follows the page would.
  void save_files(const Scratch& scratch) const;

  std::filesystem::path path;
  std::vector<Block> blocks;
  std::vector<std::string> links;  ///< Pictures too.
  std::vector<std::string> anchors;
};

/// The README, the changelog and every other Markdown file that users read.
std::vector<Page> all_pages();

}  // namespace halation::test
