#include <fmt/core.h>

#include "cli/command.h"
#include "cli/usage.h"

namespace halation::cli {
namespace {

int run(const Arguments& arguments) {
  fmt::print("{}",
             arguments.operands.empty() ? program_help() : command_help(find_command(arguments.operands[0])));
  return exit_done;
}

}  // namespace

Command help_command() {
  return {.name = "help",
          .summary = "List the commands, or one command's options.",
          .operands = {{.name = "COMMAND",
                        .help = "The command to explain.",
                        .optional = true,
                        .complete = Complete::command}},
          .examples = {{"The options of render", "halation help render"}},
          .run = run};
}

}  // namespace halation::cli
