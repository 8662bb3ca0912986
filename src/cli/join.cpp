#include <fmt/core.h>

#include "cli/command.h"
#include "media/clip/writer.h"
#include "render/output_guard.h"

namespace halation::cli {
namespace {

int run(const Arguments& arguments) {
  const std::vector<std::filesystem::path> parts(arguments.operands.begin(), arguments.operands.end());
  const std::filesystem::path output = arguments.text("output");
  require_not_inputs({output}, parts);
  const std::string extension = output == "-" ? parts.front().extension().string() : "";
  const IfExists if_exists = arguments.has("overwrite") ? IfExists::replace : IfExists::refuse;
  for (const std::string& note : join_clip_parts(parts, output, extension, if_exists)) {
    fmt::print(stderr, "halation: {}\n", note);
  }
  return exit_done;
}

}  // namespace

Command join_command() {
  return {
      .name = "join",
      .summary = "Put the shards of a clip together without re-encoding.",
      .details =
          "The parts are the files that `render --shard K/N` wrote, in any order. Parts that are missing, "
          "repeated, damaged or from another render are refused.",
      .operands = {{.name = "PART", .help = "A shard of the clip.", .repeatable = true}},
      .options = {{.name = "output",
                   .value = "FILE",
                   .help = "The whole clip; - is standard output.",
                   .letter = 'o',
                   .required = true,
                   .complete = Complete::file},
                  {"overwrite", "", "Replace an existing output.", 'y'}},
      .examples = {{"Join what the workers rendered", "halation join parts/*.mp4 -o trailer.mp4"}},
      .run = run};
}

}  // namespace halation::cli
