#include "media/output_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <random>
#include <system_error>
#include <utility>

#include "halation/error.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

// Far more slots than outputs that are ever open at once; atomics, since a signal handler reads them.
std::array<std::atomic<const char*>, 1024> temporary_names;

void remove_temporaries_and_die(int signal) {
  for (const auto& slot : temporary_names) {
    if (const char* name = slot.load()) unlink(name);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void watch_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    // A program with a handler of its own unwinds instead, and the destructors clean up.
    if (action.sa_handler == SIG_DFL) std::signal(signal, remove_temporaries_and_die);
  }
}

const char* remedy(int error) {
  switch (error) {
    case EEXIST:
      return "Pass --overwrite to replace it, or choose another name.";
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
      return "Free some space, or write to another disk.";
    case EACCES:
    case EPERM:
    case EROFS:
      return "Write to a folder that you may change.";
    case EPIPE:
      return "Check the program that reads it.";
    default:
      return "Choose another output path.";
  }
}

fs::path folder_of(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

}  // namespace

fs::path follow_links(fs::path path) {
  std::error_code not_a_link;
  for (int hop = 0; hop < 40; ++hop) {
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

/// A fresh hidden name. Whatever has it is removed on destruction or on a fatal signal.
class OutputFile::TemporaryName {
 public:
  explicit TemporaryName(const fs::path& folder) {
    watch_signals();
    name_ = (folder / fmt::format(".halation-{}-{:08x}.part", getpid(), std::random_device()())).string();
    for (auto& slot : temporary_names) {
      const char* vacant = nullptr;
      if (!slot.compare_exchange_strong(vacant, c_str())) continue;
      slot_ = &slot;
      break;
    }
  }
  TemporaryName(const TemporaryName&) = delete;
  TemporaryName& operator=(const TemporaryName&) = delete;
  ~TemporaryName() {
    unlink(c_str());
    if (slot_ != nullptr) slot_->store(nullptr);
  }

  const char* c_str() const { return name_.c_str(); }

 private:
  std::string name_;
  std::atomic<const char*>* slot_ = nullptr;
};

OutputFile::OutputFile(fs::path path, IfExists if_exists) : path_(std::move(path)), if_exists_(if_exists) {
  struct stat existing {};
  const bool exists = stat(path_.c_str(), &existing) == 0;
  if (path_ == "-") {
    fd_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  } else if (!exists && errno != ENOENT) {
    fail(errno);
  } else if (exists && !S_ISREG(existing.st_mode)) {
    fd_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    if (exists && if_exists_ == IfExists::refuse) fail(EEXIST);
    target_ = follow_links(path_);
    open_beside_target();
    // A private file stays private when it is replaced.
    if (exists && fd_ >= 0) fchmod(fd_, existing.st_mode & 0777);
  }
  if (fd_ < 0) fail(errno);
}

OutputFile::~OutputFile() {
  if (fd_ >= 0) close(fd_);
}

void OutputFile::open_beside_target() {
  if (!target_.has_filename()) fail(EISDIR);
  const fs::path folder = folder_of(target_);
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) fail(error.value() == EEXIST ? ENOTDIR : error.value());
#ifdef O_TMPFILE
  // Only /proc can give an unnamed file its name.
  static const bool has_proc = access("/proc/self/fd", X_OK) == 0;
  if (has_proc) fd_ = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
  if (fd_ >= 0) return;
#endif
  temporary_ = std::make_unique<TemporaryName>(folder);
  fd_ = open(temporary_->c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
}

std::string OutputFile::working_path() const {
  return temporary_ ? temporary_->c_str() : fmt::format("/proc/self/fd/{}", fd_);
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the file.
void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(fd_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno != EINTR) {
      fail(errno);
    }
  }
}

void OutputFile::commit() {
  if (seekable() && !temporary_) {
    const std::string unnamed = working_path();
    const auto link_as = [&](const char* name) {
      return linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    };
    if (!link_as(target_.c_str())) {
      if (errno != EEXIST || if_exists_ == IfExists::refuse) fail(errno);
      // A link cannot replace a file, and a rename needs a name.
      temporary_ = std::make_unique<TemporaryName>(folder_of(target_));
      if (!link_as(temporary_->c_str())) fail(errno);
    }
  }
  // A network file system reports a full disk only now.
  if (close(std::exchange(fd_, -1)) != 0) fail(errno);
  if (temporary_) rename_into_place();
}

void OutputFile::rename_into_place() {
  if (if_exists_ == IfExists::refuse && access(target_.c_str(), F_OK) == 0) fail(EEXIST);
  if (std::rename(temporary_->c_str(), target_.c_str()) != 0) fail(errno);
  temporary_.reset();
}

void OutputFile::fail(int error) const {
  const std::string name = path_ == "-" ? "standard output" : path_.string();
  if (error == EEXIST) throw MediaError(fmt::format("{}: already exists. {}", name, remedy(error)));
  throw MediaError(
      fmt::format("{}: cannot write: {}. {}", name, std::generic_category().message(error), remedy(error)));
}

void write_file(const fs::path& path, std::string_view bytes, IfExists if_exists) {
  OutputFile file(path, if_exists);
  file.write(bytes);
  file.commit();
}

}  // namespace halation
