#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "base/json.h"
#include "engine/expression.h"
#include "nodes/parameter.h"

namespace halation {

/// A value given for a Parameter, parsed but not yet evaluated.
struct Setting {
  /// From text as typed on the command line. Throws UsageError, starting with `at`.
  Setting(const Parameter& parameter, const std::string& text, std::string at, std::filesystem::path from);

  [[noreturn]] void fail(const std::string& cause) const;
  /// Fails for a fault in `text`, this setting's expression.
  [[noreturn]] void fail(const Parameter& parameter, const ExpressionError& error,
                         const std::string& text) const;

  bool is_default = false;
  std::string place;                     ///< Where it was written, for messages.
  std::filesystem::path folder;          ///< Where a relative file name starts.
  std::string word;                      ///< For parameters that take a word,
  std::optional<Expression> expression;  ///< and for the others.
};

using Settings = std::map<std::string, Setting, std::less<>>;

/// The text that a JSON value stands for: a number, true or false, a string, a list of components or of
/// lines, or an object of keyframes.
std::string setting_text(const Json& value, const Parameter& parameter, const std::string& place);

/// Throws UsageError with the nearest name, after `place`.
const Parameter& find_parameter(const std::vector<Parameter>& parameters, const std::string& name,
                                std::string_view place);

}  // namespace halation
