#include <fmt/core.h>

#include "cli/command.h"
#include "preset/reference.h"

namespace halation::cli {

Command schema_command() {
  return {.name = "schema",
          .summary = "Print the JSON Schema of preset files.",
          .details = "Name the file in a preset's \"$schema\" key, and editors complete and check its nodes.",
          .examples = {{"Save it beside your presets", "halation schema > halation.schema.json"}},
          .run = [](const Arguments&) {
            fmt::print("{}", preset_schema());
            return exit_done;
          }};
}

}  // namespace halation::cli
