#include <fmt/core.h>

#include "cli/command.h"
#include "preset/reference.h"

namespace halation::cli {
namespace {

int run(const Arguments& arguments) {
  if (arguments.has("markdown")) {
    fmt::print("{}", nodes_markdown());
  } else if (arguments.operands.empty()) {
    for (const NodeType& type : node_types()) fmt::print("{:<22} {}\n", type.name, type.summary);
  } else {
    fmt::print("{}", describe_node(find_node_type(arguments.operands[0], "nodes")));
  }
  return exit_done;
}

}  // namespace

Command nodes_command() {
  return {
      .name = "nodes",
      .summary = "List the nodes, or show one's parameters, ranges and defaults.",
      .operands = {{.name = "NAME", .help = "A node's type.", .optional = true, .complete = Complete::node}},
      .options = {{"markdown", "", "Print the manual's page on all nodes."}},
      .examples = {{"See what bloom takes", "halation nodes bloom"}},
      .run = run};
}

}  // namespace halation::cli
