#include <fmt/core.h>

#include "base/text.h"
#include "cli/usage.h"

namespace halation::cli {
namespace {

/// Escapes text for roff, and sets what stands between backticks in bold.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  bool bold = false;
  for (const char letter : text) {
    if (letter == '`') {
      bold = !bold;
      escaped += bold ? "\\fB" : "\\fR";
    } else if (letter == '\'') {
      escaped += "\\(aq";
    } else if (letter == '\\') {
      escaped += "\\e";
    } else {
      if (letter == '-') escaped += '\\';
      escaped += letter;
    }
  }
  return escaped;
}

void print_man_page() {
  fmt::print(
      ".TH HALATION 1 \"\" \"halation {}\"\n.ad l\n.nh\n.SH NAME\nhalation \\- {}\n.SH SYNOPSIS\n.nf\n",
      HALATION_VERSION, roff(HALATION_DESCRIPTION));
  for (const Command& command : commands()) fmt::print("{}\n", roff(synopsis(command)));
  fmt::print(".fi\n.SH COMMANDS\n");
  for (const Command& command : commands()) {
    fmt::print(".SS {}\n{}\n", roff(synopsis(command)), roff(trim(command.summary + " " + command.details)));
    const auto print_item = [](const std::string& term, const std::string& help) {
      fmt::print(".TP\n{}\n{}\n", roff("`" + term + "`"), roff(help));
    };
    for (const Operand& operand : command.operands) print_item(operand.name, operand.help);
    for (const Option& option : command.options) print_item(flags(option), explanation(option));
    for (const Example& example : command.examples) {
      fmt::print(".PP\n{}:\n.RS\n.EX\n{}\n.EE\n.RE\n", roff(example.purpose), roff(example.command));
    }
  }
  fmt::print(".SH EXIT STATUS\n{}\n", roff(exit_statuses));
}

std::string table_cell(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '|');
  return join({parts.begin(), parts.end()}, "\\|");
}

void print_markdown() {
  fmt::print(
      "# Commands\n\n<!-- Generated: halation manual --markdown > docs/commands.md -->\n\n"
      "Results go to standard output; progress and errors go to standard error.\n\nExit status: {}\n\n"
      "| Command | What it does |\n|---|---|\n",
      exit_statuses);
  for (const Command& command : commands()) {
    fmt::print("| [`{0}`](#{0}) | {1} |\n", command.name, table_cell(command.summary));
  }
  for (const Command& command : commands()) {
    fmt::print("\n## {}\n\n    {}\n\n{}\n", command.name, synopsis(command),
               trim(command.summary + " " + command.details));
    std::string rows;
    const auto add_row = [&](const std::string& term, const std::string& help) {
      rows += fmt::format("| `{}` | {} |\n", table_cell(term), table_cell(help));
    };
    for (const Operand& operand : command.operands) add_row(operand.name, operand.help);
    for (const Option& option : command.options) {
      if (option.name != "help") add_row(flags(option), explanation(option));
    }
    if (!rows.empty()) fmt::print("\n| Argument | Meaning |\n|---|---|\n{}", rows);
    if (command.examples.empty()) continue;
    fmt::print("\n```sh\n");
    for (const Example& example : command.examples)
      fmt::print("# {}\n{}\n", example.purpose, example.command);
    fmt::print("```\n");
  }
}

int run(const Arguments& arguments) {
  arguments.has("markdown") ? print_markdown() : print_man_page();
  return exit_done;
}

}  // namespace

Command manual_command() {
  return {.name = "manual",
          .summary = "Print the man page.",
          .options = {{"markdown", "", "Print it as Markdown."}},
          .examples = {{"Save it for `man -l`", "halation manual > halation.1"}},
          .run = run};
}

}  // namespace halation::cli
