#include "cli/usage.h"

#include <fmt/core.h>

#include "base/text.h"

namespace halation::cli {
namespace {

constexpr std::size_t line_width = 100;

/// `lead`, then `text` wrapped in a column that starts at `indent`.
std::string hanging(const std::string& lead, std::size_t indent, std::string_view text) {
  std::string lines;
  std::string line = lead;
  const auto break_line = [&] {
    lines += line + '\n';
    line.clear();
  };
  if (!lead.empty() && lead.size() + 2 > indent) break_line();
  for (const std::string_view word : split(text, ' ')) {
    if (line.size() > indent && line.size() + 1 + word.size() > line_width) break_line();
    line.resize(line.size() > indent ? line.size() + 1 : indent, ' ');
    line += word;
  }
  break_line();
  return lines;
}

}  // namespace

std::string synopsis(const Command& command) {
  std::string text = "halation " + command.name;
  for (const Operand& operand : command.operands) {
    const std::string name = operand.name + (operand.repeatable ? "..." : "");
    text += operand.optional ? " [" + name + "]" : " " + name;
  }
  for (const Option& option : command.options) {
    if (!option.required) continue;
    text += option.letter ? fmt::format(" -{} {}", option.letter, option.value)
                          : fmt::format(" --{} {}", option.name, option.value);
  }
  return command.options.size() > 1 ? text + " [OPTIONS]" : text;
}

std::string flags(const Option& option) {
  return (option.letter ? fmt::format("-{}, ", option.letter) : "") + "--" + option.name +
         (option.value.empty() ? "" : " " + option.value);
}

std::string explanation(const Option& option) {
  return option.help + (option.choices.empty() ? "" : " One of: " + join(option.choices) + ".") +
         (option.repeatable ? " Repeatable." : "");
}

std::string program_help() {
  std::string text = HALATION_DESCRIPTION ".\n\nUsage: halation COMMAND [ARGUMENTS]\n\nCommands:\n";
  for (const Command& command : commands()) text += hanging("  " + command.name, 14, command.summary);
  return text + fmt::format(
                    "\n'halation COMMAND --help' lists a command's options, with examples.\n"
                    "'halation --version' prints the version.\n\nExit status: {}\n",
                    exit_statuses);
}

std::string command_help(const Command& command) {
  constexpr std::size_t column = 30;
  std::string text = hanging("", 0, command.summary) + "\nUsage: " + synopsis(command) + "\n";
  if (!command.details.empty()) text += "\n" + hanging("", 0, command.details);
  if (!command.operands.empty()) text += "\nArguments:\n";
  for (const Operand& operand : command.operands) text += hanging("  " + operand.name, column, operand.help);
  text += "\nOptions:\n";
  for (const Option& option : command.options) {
    text += hanging((option.letter ? "  " : "      ") + flags(option), column, explanation(option));
  }
  if (!command.examples.empty()) text += "\nExamples:\n";
  for (const Example& example : command.examples) {
    text += fmt::format("  # {}\n  {}\n", example.purpose, example.command);
  }
  return text;
}

}  // namespace halation::cli
