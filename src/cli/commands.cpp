#include <fmt/core.h>

#include "base/text.h"
#include "cli/command.h"
#include "halation/error.h"

// To add a command, define `Command NAME_command()` in NAME.cpp and add its line here.
// clang-format off
#define HALATION_COMMANDS(ADD) \
  /* Rendering */              \
  ADD(render)                  \
  ADD(sheet)                   \
  ADD(bench)                   \
                               \
  /* Regression tests */       \
  ADD(compare)                 \
  ADD(golden)                  \
                               \
  /* Presets */                \
  ADD(presets)                 \
  ADD(nodes)                   \
  ADD(check)                   \
  ADD(schema)                  \
                               \
  /* Clips */                  \
  ADD(join)                    \
                               \
  /* Help */                   \
  ADD(help)                    \
  ADD(manual)                  \
  ADD(completion)
// clang-format on

namespace halation::cli {

#define HALATION_DECLARE(name) Command name##_command();
HALATION_COMMANDS(HALATION_DECLARE)

namespace {

Command with_common_options(Command command) {
  if (command.computes) {
    command.options.push_back({"threads", "N", "The number of threads. Default: one for each core."});
    command.options.push_back({.name = "simd",
                               .value = "NAME",
                               .help = "The SIMD target; `list` prints this CPU's. Default: the best.",
                               .complete = Complete::simd});
  }
  command.options.push_back({"help", "", "Print this command's help.", 'h'});
  return command;
}

}  // namespace

const std::vector<Command>& commands() {
#define HALATION_DESCRIBE(name) with_common_options(name##_command()),
  static const std::vector<Command> all{HALATION_COMMANDS(HALATION_DESCRIBE)};
  return all;
}

const Command& find_command(std::string_view name) {
  std::vector<std::string> names;
  for (const Command& command : commands()) {
    if (command.name == name) return command;
    names.push_back(command.name);
  }
  throw UsageError(fmt::format("there is no command '{}'. {}", name, suggest(name, names)));
}

}  // namespace halation::cli
