#include "media/still/input_file.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "halation/error.h"
#include "image/memory.h"

namespace halation {
namespace {

// Holds the largest allowed picture as uncompressed float RGBA.
constexpr std::size_t max_file_bytes = std::size_t{5} << 30;

}  // namespace

InputFile::InputFile(const std::filesystem::path& path)
    : name_(path == "-" ? "standard input" : path.string()),
      file_(path == "-" ? stdin : std::fopen(path.c_str(), "rbe"),
            [](std::FILE* file) { return file == stdin ? 0 : std::fclose(file); }) {
  if (!file_) fail();
  // What a buffer read ahead from a pipe would be lost to the clip reader that may take over.
  std::setvbuf(file_.get(), nullptr, _IONBF, 0);
}

std::string_view InputFile::first(std::size_t count) {
  if (count <= bytes_.size() || std::feof(file_.get()) != 0) return bytes_;
  std::shared_ptr<void> memory = allocate_pixels(count);
  char* start = static_cast<char*>(memory.get());
  std::size_t size = bytes_.copy(start, count);
  size += std::fread(start + size, 1, count - size, file_.get());
  if (std::ferror(file_.get()) != 0) fail();
  memory_ = std::move(memory);
  return bytes_ = {start, size};
}

std::string_view InputFile::whole() {
  struct stat status {};
  if (fstat(fileno(file_.get()), &status) != 0) fail();
  // A pipe has no size. One byte more than a file's finds its end.
  std::size_t count = S_ISREG(status.st_mode) ? status.st_size + 1 : 1 << 20;
  for (; count <= max_file_bytes; count *= 2) {
    if (first(count).size() < count) return bytes_;
  }
  throw MediaError(fmt::format("{}: larger than the limit of {} GB for a still. Use a smaller picture.",
                               name_, max_file_bytes >> 30));
}

void InputFile::fail() const {
  throw MediaError(fmt::format("{}: cannot read: {}. Check the path and its permissions.", name_,
                               std::generic_category().message(errno)));
}

}  // namespace halation
