#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace halation::cli {

constexpr int exit_done = 0;
constexpr int exit_different = 1;
constexpr int exit_usage = 2;
constexpr int exit_media = 3;

/// What a shell offers for a value.
enum class Complete : std::uint8_t { nothing, file, preset, node, simd, command };

struct Option {
  std::string name;   ///< Without dashes.
  std::string value;  ///< The placeholder in help, such as "FILE". Empty for a switch.
  std::string help;
  char letter = 0;
  bool repeatable = false;
  bool required = false;
  Complete complete = Complete::nothing;
  /// When not empty, the only values allowed.
  std::vector<std::string> choices;
};

/// An argument without a flag. Only the last may be optional or repeatable.
struct Operand {
  std::string name;  ///< In capitals, such as "INPUT".
  std::string help;
  bool optional = false;
  bool repeatable = false;
  Complete complete = Complete::file;
};

struct Example {
  std::string purpose;
  std::string command;
};

/// A command line that fits its command's table. Options go by Option::name. A value that is malformed or out
/// of range throws UsageError, naming the flag and the value.
struct Arguments {
  std::vector<std::string> operands;
  std::map<std::string, std::vector<std::string>, std::less<>> options;

  bool has(std::string_view name) const { return options.contains(name); }
  /// Every value of a repeatable option.
  std::vector<std::string> list(std::string_view name) const;
  /// Empty when the option is absent.
  std::string text(std::string_view name) const;
  std::optional<double> number(std::string_view name, double min, double max) const;
  std::optional<std::int64_t> integer(std::string_view name, std::int64_t min, std::int64_t max) const;
  /// The values of a repeatable `key=value` option. A key may be given once.
  std::map<std::string, std::string> pairs(std::string_view name) const;
};

/// The one description of a command, from which come its parser, its help, the manual and shell completion.
struct Command {
  std::string name;
  std::string summary;  ///< One sentence.
  std::string details;  ///< A paragraph for help and the manual. May be empty.
  std::vector<Operand> operands;
  std::vector<Option> options;
  std::vector<Example> examples;
  /// Renders or measures, so it also takes --threads and --simd, which are in force before run() starts.
  bool computes = false;
  /// Returns the exit status. UsageError and MediaError are reported by the caller.
  int (*run)(const Arguments&) = nullptr;
};

/// Every command, in the order of the help.
const std::vector<Command>& commands();
/// Throws UsageError with the nearest name.
const Command& find_command(std::string_view name);

/// Throws UsageError for a flag that is unknown, repeated or without its value.
Arguments parse_arguments(const Command& command, std::vector<std::string> words);
/// Throws UsageError for a missing or surplus operand, or a missing required option.
void require_complete(const Command& command, const Arguments& arguments);

}  // namespace halation::cli
