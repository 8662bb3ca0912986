// The only file that includes CLI11, which is slow to compile.
#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "base/text.h"
#include "cli/command.h"
#include "halation/error.h"

namespace halation::cli {
namespace {

/// The words that no option took. They do not go through CLI11's positionals, which read `[a,b]` as a list.
std::vector<std::string> operands_among(const std::vector<std::string>& words, const Command& command) {
  std::vector<std::string> operands;
  bool after_options = false;
  for (const std::string& word : words) {
    if (after_options || word.size() < 2 || word[0] != '-') {
      operands.push_back(word);
    } else if (word == "--") {
      after_options = true;
    } else {
      std::vector<std::string> known;
      known.reserve(command.options.size());
      for (const Option& option : command.options) known.push_back("--" + option.name);
      const std::string flag = word.substr(0, word.find('='));
      throw UsageError(fmt::format("{} has no option '{}'. {}{}", command.name, flag, suggest(flag, known),
                                   word[1] == '-' ? "" : " If it is a file, write ./" + word + "."));
    }
  }
  return operands;
}

void check_values(const Option& option, const std::vector<std::string>& values) {
  if (option.value.empty()) {
    if (values.back() == "true") return;
    throw UsageError(fmt::format("--{} takes no value. Remove '={}'.", option.name, values.back()));
  }
  if (values.size() > 1 && !option.repeatable) {
    throw UsageError(
        fmt::format("--{} is given twice, as '{}' and '{}'. Keep one.", option.name, values[0], values[1]));
  }
  for (const std::string& value : values) {
    if (value.empty())
      throw UsageError(fmt::format("--{0} is empty. Write --{0} {1}.", option.name, option.value));
    if (!option.choices.empty() && std::ranges::count(option.choices, value) == 0) {
      throw UsageError(
          fmt::format("--{}: '{}' is not known. {}", option.name, value, suggest(value, option.choices)));
    }
  }
}

}  // namespace

Arguments parse_arguments(const Command& command, std::vector<std::string> words) {
  CLI::App parser;
  parser.set_help_flag();
  parser.allow_extras();
  for (const Option& option : command.options) {
    const std::string names =
        (option.letter ? std::string{'-', option.letter, ','} : "") + "--" + option.name;
    CLI::Option* added = option.value.empty() ? parser.add_flag(names) : parser.add_option(names);
    added->type_name(option.value)->take_all();
  }
  try {
    std::ranges::reverse(words);
    parser.parse(words);
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}. See 'halation {} --help'.", error.what(), command.name));
  }

  Arguments arguments{operands_among(parser.remaining(), command)};
  for (const Option& option : command.options) {
    const std::vector<std::string>& values = parser.get_option("--" + option.name)->results();
    if (values.empty()) continue;
    check_values(option, values);
    arguments.options[option.name] = values;
  }
  return arguments;
}

}  // namespace halation::cli
