#include <fmt/core.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "base/text.h"
#include "cli/command.h"
#include "cli/usage.h"
#include "halation/error.h"
#include "kernels/simd.h"

namespace halation::cli {
namespace {

constexpr int max_threads = 1024;

int print(const std::string& text) {
  fmt::print("{}", text);
  return exit_done;
}

int list_simd_targets() { return print(join(simd_targets(), "\n") + "\n"); }

int run_command(const Command& command, const std::vector<std::string>& words) {
  const Arguments arguments = parse_arguments(command, words);
  if (arguments.has("help")) return print(command_help(command));
  if (arguments.text("simd") == "list") return list_simd_targets();
  require_complete(command, arguments);
  if (arguments.has("simd")) select_simd(arguments.text("simd"));

  const std::optional<std::int64_t> threads = arguments.integer("threads", 1, max_threads);
  if (!threads) return command.run(arguments);
  // The control lowers the count for every thread; only an arena can raise it above the number of cores.
  const tbb::global_control control(tbb::global_control::max_allowed_parallelism, *threads);
  return tbb::task_arena(static_cast<int>(*threads)).execute([&] { return command.run(arguments); });
}

int dispatch(const std::vector<std::string>& words) {
  if (words.empty()) {
    fmt::print(stderr, "{}", program_help());
    return exit_usage;
  }
  if (words[0] == "--help" || words[0] == "-h") return print(program_help());
  if (words[0] == "--version") return print("halation " HALATION_VERSION "\n");
  if (join(words, "=") == "--simd=list") return list_simd_targets();
  return run_command(find_command(words[0]), {words.begin() + 1, words.end()});
}

int fail(int status, const char* message) {
  std::fprintf(stderr, "halation: %s\n", message);
  return status;
}

}  // namespace
}  // namespace halation::cli

int main(int argc, char** argv) {
  using namespace halation::cli;
  // A write past the file size limit then fails like one to a full disk, and is cleaned up after.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const int status = dispatch({argv + 1, argv + argc});
    if (std::fflush(stdout) != 0) {
      throw halation::MediaError(
          fmt::format("standard output: cannot be written ({}).", std::strerror(errno)));
    }
    return status;
  } catch (const halation::UsageError& error) {
    return fail(exit_usage, error.what());
  } catch (const std::bad_alloc&) {
    return fail(exit_media, "out of memory. Use a smaller picture or fewer --threads, or allow more memory.");
  } catch (const std::exception& error) {
    return fail(exit_media, error.what());
  }
}
