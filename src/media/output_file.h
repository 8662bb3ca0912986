#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace halation {

enum class IfExists : std::uint8_t { refuse, replace };

/// An output that appears under its name whole or not at all. Until commit() it has no name, so a failure or
/// any signal leaves nothing behind and harms no existing file. (On a file system without unnamed files it
/// has a hidden temporary name, which only SIGKILL can leave behind.)
///
/// `-` is standard output. A device or a FIFO is written in place, whatever `if_exists` says. A symbolic link
/// is followed, so the file that it points to is replaced. Every failure is a MediaError that names the path.
class OutputFile {
 public:
  /// Makes the missing parent folders.
  explicit OutputFile(std::filesystem::path path, IfExists if_exists = IfExists::replace);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  const std::filesystem::path& path() const { return path_; }
  /// Open until commit(). Unless this is a stream, it can also seek and read.
  int fd() const { return fd_; }
  /// False for standard output, devices and FIFOs.
  bool seekable() const { return !target_.empty(); }
  /// A name under which the unfinished file can be opened again, as an MP4 muxer does to move its index.
  /// Only for seekable outputs.
  std::string working_path() const;

  /// Writes at fd()'s position.
  void write(std::string_view bytes);
  /// Gives the file its name.
  void commit();

  /// Throws the MediaError for the errno value `error`, for callers that write through fd().
  [[noreturn]] void fail(int error) const;

 private:
  class TemporaryName;

  void open_beside_target();
  void rename_into_place();

  std::filesystem::path path_;
  std::filesystem::path target_;  ///< Where links lead; empty for a stream.
  IfExists if_exists_;
  std::unique_ptr<TemporaryName> temporary_;
  int fd_ = -1;
};

/// Where a write to `path` lands. Unlike canonical(), it also follows a link to a file that does not exist
/// yet.
std::filesystem::path follow_links(std::filesystem::path path);

/// Writes a whole file through OutputFile.
void write_file(const std::filesystem::path& path, std::string_view bytes,
                IfExists if_exists = IfExists::replace);

}  // namespace halation
