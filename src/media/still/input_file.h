#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace halation {

/// The bytes of a file or pipe, read only as far as they are asked for. `-` is standard input. Every failure
/// is a MediaError that names the path.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  const std::string& name() const { return name_; }
  /// At least the first `count` bytes, if there are so many. Valid until the next call.
  std::string_view first(std::size_t count);
  std::string_view whole();

 private:
  [[noreturn]] void fail() const;

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::shared_ptr<void> memory_;
  std::string_view bytes_;
};

}  // namespace halation
