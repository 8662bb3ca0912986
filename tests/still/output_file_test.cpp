#include "media/output_file.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <functional>

#include "halation/error.h"
#include "support/catch.h"
#include "support/scratch.h"

namespace halation::test {
namespace {

namespace fs = std::filesystem;

auto file_count(const fs::path& folder) { return std::distance(fs::directory_iterator(folder), {}); }

/// Runs `work` in a process of its own: 0 if it returns, 3 after a MediaError that mentions `cause`, or minus
/// the signal that ended it.
int in_child(const std::function<void()>& work, std::string_view cause = {}) {
  const pid_t child = fork();
  if (child == 0) {
    try {
      work();
    } catch (const MediaError& error) {
      _exit(std::string_view(error.what()).find(cause) != std::string_view::npos ? 3 : 1);
    }
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

TEST_CASE("an output appears only on commit, with its folders, under its literal name") {
  const Scratch scratch;
  const fs::path name = "new/deep/-50% a:b 画.png";
  OutputFile file(scratch / name);
  file.write("abcdef");
  REQUIRE(file.seekable());
  REQUIRE(lseek(file.fd(), 1, SEEK_SET) == 1);
  file.write("X");
  CHECK(scratch.read(file.working_path()) == "aXcdef");
  CHECK_FALSE(fs::exists(scratch / name));
  file.commit();
  CHECK(scratch.read(name) == "aXcdef");
  CHECK(file_count(scratch / "new/deep") == 1);
}

TEST_CASE("an existing file is replaced whole, kept, or refused") {
  const Scratch scratch;
  const fs::path path = scratch.write("a", "old");
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  OutputFile(path).write("abandoned");
  CHECK_THROWS_WITH(write_file(path, "new", IfExists::refuse), mentions("already exists"));
  CHECK(scratch.read("a") == "old");
  write_file(path, "new");
  CHECK(scratch.read("a") == "new");
  CHECK(fs::status(path).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(file_count(scratch.path()) == 1);
}

TEST_CASE("a file that appears during the work is not replaced either") {
  const Scratch scratch;
  OutputFile file(scratch / "a", IfExists::refuse);
  scratch.write("a", "theirs");
  CHECK_THROWS_AS(file.commit(), MediaError);
  CHECK(scratch.read("a") == "theirs");
}

TEST_CASE("a link stays a link and a FIFO a FIFO") {
  const Scratch scratch;
  fs::create_symlink("real", scratch / "link");
  write_file(scratch / "link", "through");
  CHECK(fs::is_symlink(scratch / "link"));
  CHECK(scratch.read("real") == "through");

  REQUIRE(mkfifo((scratch / "fifo").c_str(), 0600) == 0);
  const int reader = open((scratch / "fifo").c_str(), O_RDONLY | O_NONBLOCK);
  write_file(scratch / "fifo", "piped", IfExists::refuse);
  std::string received(5, ' ');
  CHECK(read(reader, received.data(), received.size()) == 5);
  close(reader);
  CHECK(received == "piped");
  CHECK(fs::is_fifo(scratch / "fifo"));
}

TEST_CASE("a dash is standard output") {
  const Scratch scratch;
  CHECK(in_child([&] {
          dup2(creat((scratch / "out").c_str(), 0600), STDOUT_FILENO);
          write_file("-", "text");
        }) == 0);
  CHECK(scratch.read("out") == "text");
}

TEST_CASE("a folder, or a file in a folder's place, is named") {
  const Scratch scratch;
  CHECK_THROWS_WITH(write_file(scratch.path(), ""), mentions("Is a directory"));
  CHECK_THROWS_WITH(write_file(scratch.write("a", "") / "b", ""), mentions("Not a directory"));
}

TEST_CASE("running out of room harms no existing file") {
  const Scratch scratch;
  const fs::path path = scratch.write("a", "old");
  const auto overflow = [&] {
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit limit{100, 100};
    setrlimit(RLIMIT_FSIZE, &limit);
    write_file(path, std::string(1000, 'x'));
  };
  CHECK(in_child(overflow, "Free some space") == 3);
  CHECK(scratch.read("a") == "old");
  CHECK(file_count(scratch.path()) == 1);
}

TEST_CASE("a read-only folder is an error") {
  const Scratch scratch;
  const fs::path path = scratch.write("a", "old");
  chmod(scratch.path().c_str(), 0555);
  const auto write_as_user = [&] {
    constexpr uid_t nobody = 65534;  // Permissions do not stop root.
    if (geteuid() != 0 || setuid(nobody) == 0) write_file(path, "new");
  };
  CHECK(in_child(write_as_user, "Permission denied") == 3);
  chmod(scratch.path().c_str(), 0700);
  CHECK(scratch.read("a") == "old");
}

TEST_CASE("a signal leaves the old file and no other") {
  const int signal = GENERATE(SIGINT, SIGTERM, SIGKILL);
  const Scratch scratch;
  const fs::path path = scratch.write("a", "old");
  bool unnamed = false;
  {
    const OutputFile probe(path);
    unnamed = file_count(scratch.path()) == 1;
  }
  CHECK(in_child([&] {
          std::signal(signal, SIG_DFL);
          OutputFile file(path);
          file.write("half");
          std::raise(signal);
        }) == -signal);
  CHECK(scratch.read("a") == "old");
  if (unnamed || signal != SIGKILL) CHECK(file_count(scratch.path()) == 1);
}

}  // namespace
}  // namespace halation::test
