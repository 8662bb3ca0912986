#include <fmt/core.h>

#include "cli/command.h"
#include "preset/library.h"
#include "preset/look.h"
#include "preset/reference.h"

namespace halation::cli {
namespace {

/// One broken file of the user's should not hide the rest of the list.
std::string description_of(const std::string& name) {
  try {
    return PresetLoader().load(name, {}, name)->description;
  } catch (const UsageError&) {
    return "(has a mistake, which `halation check` explains)";
  }
}

int run(const Arguments& arguments) {
  if (arguments.has("markdown")) {
    fmt::print("{}", presets_markdown());
  } else if (arguments.operands.empty()) {
    if (arguments.has("json"))
      throw UsageError("--json prints one preset. Name it, as in `halation presets psx --json`.");
    for (const std::string& name : preset_names()) fmt::print("{:<15} {}\n", name, description_of(name));
  } else if (arguments.has("json")) {
    fmt::print("{}", find_preset(arguments.operands[0], {}, "presets").text);
  } else {
    fmt::print("{}", describe_preset(*PresetLoader().load(arguments.operands[0], {}, "presets")));
  }
  return exit_done;
}

}  // namespace

Command presets_command() {
  return {.name = "presets",
          .summary = "List the presets, or show one's parameters and passes.",
          .operands = {{.name = "NAME",
                        .help = "A preset's name or file.",
                        .optional = true,
                        .complete = Complete::preset}},
          .options = {{"json", "", "Print the preset's file."},
                      {"markdown", "", "Print the manual's page on the built-in presets."}},
          .examples = {{"See what can be set", "halation presets kuiper"},
                       {"Start a preset of your own", "halation presets psx --json > my-psx.json"}},
          .run = run};
}

}  // namespace halation::cli
