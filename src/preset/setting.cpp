#include "preset/setting.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "engine/functions.h"

namespace halation {
namespace {

/// Whether the text is a list such as "1,0.5,0", with commas outside all brackets.
bool is_bare_list(std::string_view text) {
  int depth = 0;
  return std::any_of(text.begin(), text.end(), [&](char c) {
    depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    return c == ',' && depth == 0;
  });
}

std::string plain_text(const Json& value, const std::string& place) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number() || value.is_boolean()) return value.dump();
  throw UsageError(fmt::format("{}: {:.60} is not a number or a string. Write one.", place, value.dump()));
}

std::string list_text(const Json& value, const Parameter& parameter, const std::string& place) {
  if (!value.is_array()) return plain_text(value, place);
  std::vector<std::string> parts;
  for (const Json& part : value) parts.push_back(plain_text(part, place));
  if (parameter.is_word()) return join(parts, ",");
  const bool is_lines = parameter.components() == 1 && !value.empty() && value[0].is_string();
  return is_lines ? join(parts, "\n")
                  : fmt::format("vec{}({})", std::clamp<std::size_t>(parts.size(), 2, 4), join(parts));
}

std::string keyframes_text(const Json& value, const Parameter& parameter, const std::string& place) {
  require_known_keys(value, {"keyframes"}, place);
  const Json keyframes = value.value("keyframes", Json());
  if (!keyframes.is_array()) throw UsageError(place + R"(: keyframes is a list of {"time": 0, "value": 0}.)");
  std::vector<std::string> arguments;
  for (const Json& keyframe : keyframes) {
    const std::string here = fmt::format("{}.keyframes[{}]", place, arguments.size());
    require_known_keys(keyframe, {"time", "value", "ease"}, here);
    if (!keyframe.contains("time") || !keyframe.contains("value")) {
      throw UsageError(here + R"(: a keyframe needs both "time" and "value".)");
    }
    const std::string ease = plain_text(keyframe.value("ease", Json("linear")), here);
    if (std::count(easing_names().begin(), easing_names().end(), ease) == 0) {
      throw UsageError(fmt::format("{}: unknown ease '{}'. {}", here, ease, suggest(ease, easing_names())));
    }
    arguments.push_back(fmt::format("{}, {}, {}", ease, plain_text(keyframe["time"], here),
                                    list_text(keyframe["value"], parameter, here)));
  }
  return fmt::format("keyframes({})", join(arguments));
}

}  // namespace

Setting::Setting(const Parameter& parameter, const std::string& text, std::string at,
                 std::filesystem::path from)
    : place(std::move(at)), folder(std::move(from)) {
  if (parameter.is_word()) {
    word = trim(text);
    return;
  }
  const bool is_list = parameter.components() > 1 && is_bare_list(text);
  std::string source = is_list ? fmt::format("vec{}({})", parameter.components(), text) : text;
  // As colour pickers copy it. One that starts with a letter could be a parameter's name.
  if (parameter.kind == Parameter::Kind::color && text.size() == 6 && parse_color(text) &&
      !is_identifier(text))
    source.insert(0, "#");
  try {
    expression.emplace(source);
  } catch (const ExpressionError& error) {
    fail(parameter, error, source);
  }
}

void Setting::fail(const std::string& cause) const { throw UsageError(place + ": " + cause); }

void Setting::fail(const Parameter& parameter, const ExpressionError& error, const std::string& text) const {
  const bool is_formula = parameter.kind == Parameter::Kind::formula;
  throw UsageError(
      fmt::format("{}, {}{}", place, Expression::explain(error, text),
                  is_formula ? "" : fmt::format("\n{} takes {}.", parameter.name, parameter.accepts())));
}

std::string setting_text(const Json& value, const Parameter& parameter, const std::string& place) {
  return value.is_object() && !parameter.is_word() ? keyframes_text(value, parameter, place)
                                                   : list_text(value, parameter, place);
}

const Parameter& find_parameter(const std::vector<Parameter>& parameters, const std::string& name,
                                std::string_view place) {
  std::vector<std::string> names;
  for (const Parameter& parameter : parameters) {
    if (parameter.name == name) return parameter;
    names.push_back(parameter.name);
  }
  throw UsageError(fmt::format("{}: unknown parameter '{}'. {}", place, name, suggest(name, names)));
}

}  // namespace halation
