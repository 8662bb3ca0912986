#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace halation::test {

struct Outcome {
  int status = 0;  ///< The exit status, or 128 plus the signal.
  std::string out;
  std::string err;
};

/// A temporary folder that is removed with all it holds.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }
  /// Writes a file, with its folders, and returns its path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;
  std::string read(const std::filesystem::path& name) const;
  /// Runs a shell command in the folder, with the built `halation` first on the PATH.
  Outcome run(const std::string& command) const;

 private:
  std::filesystem::path path_;
};

}  // namespace halation::test
