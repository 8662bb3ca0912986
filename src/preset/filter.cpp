#include "preset/filter.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "preset/library.h"

namespace halation {
namespace {

bool has_parameter(const NodeType& type, std::string_view name) {
  return std::ranges::count(type.parameters, name, &Parameter::name) > 0;
}

/// The name that `text` starts with, blanks aside.
std::string_view first_name(std::string_view text) {
  text = trim(text);
  return text.substr(0, text.find_first_of("=, "));
}

const NodeType& filter_type(std::string_view name) {
  const std::string first(first_name(name));
  const bool is_node = std::ranges::count(node_types(), first, &NodeType::name) > 0;
  if (is_node && first != name) {
    throw UsageError(
        fmt::format("-f {}: write {}:key=value:key=value, and give each node its own -f.", name, first));
  }
  if (!is_node && std::ranges::count(built_in_preset_names(), first) > 0) {
    throw UsageError(fmt::format("-f {0}: that is a preset, not a node. Write -p {0}.", first));
  }
  return find_node_type(name, "-f");
}

/// Joins the pieces between colons into settings, since a value may hold colons of its own.
std::vector<std::string> settings_of(std::span<const std::string_view> pieces, const NodeType& type) {
  std::vector<std::string> parts;
  std::ptrdiff_t open_choices = 0;  // Each '?' is waiting for a colon.
  for (const std::string_view piece : pieces) {
    if (trim(piece).empty()) continue;
    const std::size_t equals = piece.find('=');
    const bool has_key = equals != std::string_view::npos && is_identifier(trim(piece.substr(0, equals))) &&
                         piece.substr(equals, 2) != "==";
    if (has_key || parts.empty() || (open_choices <= 0 && has_parameter(type, first_name(piece)))) {
      parts.emplace_back(piece);
      open_choices = 0;
    } else {
      parts.back().append(":").append(piece);
      --open_choices;
    }
    open_choices += std::ranges::count(piece, '?');
  }
  return parts;
}

[[noreturn]] void refuse_keyless(const Step& step, std::string_view part) {
  const std::string_view name = first_name(part);
  const std::string_view rest = trim(trim(part).substr(name.size()));
  const std::string example = has_parameter(*step.type, name)
                                  ? fmt::format("{}={}", name, rest.empty() ? "VALUE" : rest)
                                  : fmt::format("{}={}", step.type->parameters[0].name, part);
  throw UsageError(
      fmt::format("{}: '{}' is not key=value. Write it as in {}:{}.", step.place, part, step.id, example));
}

}  // namespace

Step parse_filter(const std::string& text, const std::filesystem::path& folder) {
  const std::vector<std::string_view> pieces = split(text, ':');
  const NodeType& type = filter_type(trim(pieces[0]));
  Step step{.id = type.name, .place = "-f " + type.name, .type = &type};
  for (const std::string& part : settings_of(std::span(pieces).subspan(1), type)) {
    const std::size_t equals = part.find('=');
    if (equals == std::string::npos) refuse_keyless(step, part);
    const std::string key(trim(part.substr(0, equals)));
    const Parameter& parameter = find_parameter(type.parameters, key, step.place);
    const bool is_new =
        step.settings.try_emplace(key, parameter, part.substr(equals + 1), step.place + ":" + key, folder)
            .second;
    if (!is_new) throw UsageError(fmt::format("{}: {} is given twice. Remove one.", step.place, key));
  }
  step.add_defaults();
  return step;
}

}  // namespace halation
