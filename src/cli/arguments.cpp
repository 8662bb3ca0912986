#include <fmt/core.h>

#include "base/text.h"
#include "cli/command.h"
#include "cli/usage.h"
#include "halation/error.h"

namespace halation::cli {

std::vector<std::string> Arguments::list(std::string_view name) const {
  const auto found = options.find(name);
  return found == options.end() ? std::vector<std::string>() : found->second;
}

std::string Arguments::text(std::string_view name) const { return has(name) ? list(name).back() : ""; }

std::optional<double> Arguments::number(std::string_view name, double min, double max) const {
  if (!has(name)) return std::nullopt;
  const std::optional<double> value = parse_number(text(name));
  if (!value || *value < min || *value > max) {
    throw UsageError(fmt::format("--{}: '{}' is not a number from {} to {}.", name, text(name), min, max));
  }
  return value;
}

std::optional<std::int64_t> Arguments::integer(std::string_view name, std::int64_t min,
                                               std::int64_t max) const {
  if (!has(name)) return std::nullopt;
  const std::optional<std::int64_t> value = parse_integer(text(name));
  if (!value || *value < min || *value > max) {
    throw UsageError(
        fmt::format("--{}: '{}' is not a whole number from {} to {}.", name, text(name), min, max));
  }
  return value;
}

std::map<std::string, std::string> Arguments::pairs(std::string_view name) const {
  std::map<std::string, std::string> values;
  for (const std::string& pair : list(name)) {
    const std::size_t equals = pair.find('=');
    if (equals == 0 || equals == std::string::npos || equals + 1 == pair.size()) {
      throw UsageError(fmt::format("--{}: '{}' lacks a name or a value. Write name=value.", name, pair));
    }
    if (!values.emplace(pair.substr(0, equals), pair.substr(equals + 1)).second) {
      throw UsageError(fmt::format("--{}: '{}' is given twice. Keep one.", name, pair.substr(0, equals)));
    }
  }
  return values;
}

void require_complete(const Command& command, const Arguments& arguments) {
  const auto refuse = [&](const std::string& cause) {
    throw UsageError(fmt::format("{}\nUsage: {}", cause, synopsis(command)));
  };
  const std::size_t given = arguments.operands.size();
  if (given < command.operands.size() && !command.operands[given].optional) {
    refuse(command.operands[given].name + " is missing.");
  }
  if (given > command.operands.size() && (command.operands.empty() || !command.operands.back().repeatable)) {
    refuse(fmt::format("'{}' is one argument too many.", arguments.operands[command.operands.size()]));
  }
  for (const Option& option : command.options) {
    if (option.required && !arguments.has(option.name)) refuse(flags(option) + " is missing.");
  }
}

}  // namespace halation::cli
