#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compare/suite.h"

namespace halation {

/// How a case's expected result is stored.
enum class GoldenKind : std::uint8_t {
  copy,     ///< Nothing is rendered, so it is the input's own file.
  picture,  ///< NAME.png
  frames,   ///< NAME.frames/000000.png, ...
  hashes,   ///< NAME.hashes.json
};

/// One input of a recipe.
struct Case {
  const Recipe* recipe = nullptr;
  Look look;
  std::shared_ptr<const PassPairing> pairing;
  std::string name;
  std::filesystem::path input;
  /// The input's path within its glob or folder, by which passes are matched. Empty if they hold nothing.
  std::filesystem::path input_name;
  std::filesystem::path golden;
  GoldenKind kind = GoldenKind::picture;
  bool input_is_clip = false;
  /// A glob would find this input, and it has a golden, but the input is gone.
  bool is_orphan = false;

  /// Whether the input is checked as it is.
  bool is_plain() const;
  /// Whether its result is a clip.
  bool is_moving() const { return input_is_clip || recipe->frames; }
};

struct Cases {
  /// In the suite's order, with the orphans last. They point into the suite.
  std::vector<Case> all;
  /// The goldens that belong to no case, not even an orphan.
  std::vector<std::filesystem::path> stale;
};

/// Expands folders and globs, leaving out the goldens and the folders in `excluded`. Throws UsageError for a
/// faulty preset, or two cases that would share a golden.
Cases find_cases(const Suite& suite, std::vector<std::filesystem::path> excluded);

/// The cases whose name, or a folder of it, is or fits one of `patterns`; all if there are no patterns.
/// Throws UsageError for a pattern that selects nothing.
std::vector<Case> select_cases(const std::vector<Case>& cases, const std::vector<std::string>& patterns);

}  // namespace halation
