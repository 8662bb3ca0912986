#include "support/scratch.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace halation::test {

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "halation-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  path_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Scratch::write(const std::filesystem::path& name, std::string_view bytes) const {
  std::filesystem::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return path_ / name;
}

std::string Scratch::read(const std::filesystem::path& name) const {
  std::ostringstream bytes;
  bytes << std::ifstream(path_ / name, std::ios::binary).rdbuf();
  return bytes.str();
}

Outcome Scratch::run(const std::string& command) const {
  const Scratch logs;
  const auto script = logs.write("script", fmt::format("cd '{}' && PATH='{}':$PATH || exit\n{}\n",
                                                       path_.string(), HALATION_BINARY_DIR, command));
  const int status =
      std::system(fmt::format("bash '{0}' </dev/null >'{0}.out' 2>'{0}.err'", script.string()).c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), logs.read("script.out"),
          logs.read("script.err")};
}

}  // namespace halation::test
