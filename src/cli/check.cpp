#include <fmt/core.h>

#include "cli/command.h"
#include "cli/look_options.h"
#include "preset/reference.h"

namespace halation::cli {
namespace {

/// The plan for an RGB frame of `size`, with the passes that the look insists on.
std::string plan_of(const Look& look, Size size) {
  const Frame frame{size, PixelFormat::rgb()};
  Passes passes;
  for (const PassUse& use : look.passes()) {
    if (use.required) passes[use.name] = frame;
  }
  return Renderer(look).describe_plan(frame, frame.format, passes);
}

int run(const Arguments& arguments) {
  LookRequest request = look_request(arguments);
  request.preset = preset_argument(arguments.operands[0]);
  const Look look(request);
  const Size wanted = size_option(arguments, "size");
  const Frame full_hd{{1920, 1080}, PixelFormat::rgb()};
  const std::string plan = plan_of(look, Renderer(Look(), {.size = wanted}).output_size(full_hd));
  if (arguments.has("graph"))
    fmt::print("{}", preset_graph(*PresetLoader().load(request.preset, {}, "check")));
  if (arguments.has("plan")) fmt::print("{}", plan);
  if (!arguments.has("graph") && !arguments.has("plan")) fmt::print("{}: ok\n", request.preset);
  return exit_done;
}

}  // namespace

Command check_command() {
  return {
      .name = "check",
      .summary = "Check a preset for mistakes.",
      .operands = {{.name = "PRESET", .help = "A preset's name or file.", .complete = Complete::preset}},
      .options = {{.name = "set", .value = "KEY=VALUE", .help = "Set a parameter first.", .repeatable = true},
                  {"plan", "", "Print the compiled plan: its phases, stages and fused steps."},
                  {"size", "WxH", "The frame size to plan for. Default: 1920x1080."},
                  {"graph", "", "Print the nodes as a Graphviz graph."}},
      .examples = {{"See what the engine makes of a preset", "halation check limbo --plan"},
                   {"Save a graph for Graphviz to draw", "halation check kuiper --graph > kuiper.dot"}},
      .run = run};
}

}  // namespace halation::cli
