#include "compare/glob.h"

#include <fnmatch.h>

#include <vector>

namespace halation {
namespace {

bool name_matches(const std::string& wanted, const std::string& name) {
  std::string escaped;
  for (const char letter : wanted) {
    if (letter == '[' || letter == '\\') escaped += '\\';
    escaped += letter;
  }
  return fnmatch(escaped.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
}

}  // namespace

Glob Glob::parse(const std::filesystem::path& path) {
  Glob glob;
  for (const std::filesystem::path& part : path) {
    const bool is_wild = !glob.pattern.empty() || part.native().find_first_of("*?") != std::string::npos;
    (is_wild ? glob.pattern : glob.base) /= part;
  }
  return glob;
}

bool Glob::matches(const std::filesystem::path& name) const {
  const std::vector<std::string> parts(name.begin(), name.end());
  // Whether the pattern so far can stand for the first i parts.
  std::vector<bool> fits(parts.size() + 1);
  fits[0] = true;
  for (const std::filesystem::path& wanted : pattern) {
    if (wanted == "**") {
      for (std::size_t i = 1; i < fits.size(); ++i) fits[i] = fits[i] || fits[i - 1];
    } else {
      for (std::size_t i = parts.size(); i > 0; --i)
        fits[i] = fits[i - 1] && name_matches(wanted, parts[i - 1]);
      fits[0] = false;
    }
  }
  return fits.back();
}

}  // namespace halation
