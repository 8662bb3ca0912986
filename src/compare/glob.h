#pragma once

#include <filesystem>
#include <string>

namespace halation {

/// A path in which `*` and `?` stand for letters within a name and `**` for any number of folders. Case does
/// not matter, and brackets mean nothing.
struct Glob {
  /// The folders before the first wildcard.
  std::filesystem::path base;
  /// The rest; empty if there is no wildcard.
  std::filesystem::path pattern;

  static Glob parse(const std::filesystem::path& path);
  /// Whether a path within `base` fits `pattern`.
  bool matches(const std::filesystem::path& name) const;
};

}  // namespace halation
