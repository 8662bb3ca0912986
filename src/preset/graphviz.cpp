#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "preset/reference.h"

namespace halation {
namespace {

/// As a Graphviz string.
std::string quoted(const std::string& text) {
  std::string result = "\"";
  for (const char c : text)
    result += c == '"' || c == '\\' ? std::string{'\\', c} : c == '\n' ? "\\n" : std::string{c};
  return result + '"';
}

void collect_names(const std::vector<Syntax>& terms, std::set<std::string>& names) {
  for (const Syntax& term : terms) {
    if (term.kind == Syntax::Kind::name) names.insert(term.text);
    collect_names(term.parts, names);
  }
}

/// Every name that a step's settings could read a picture by.
std::set<std::string> names_in(const Step& step, const std::vector<PassDeclaration>& passes) {
  std::set<std::string> names;
  if (step.type == nullptr) return names;
  for (const Parameter& parameter : step.type->parameters) {
    const auto setting = step.settings.find(parameter.name);
    if (setting == step.settings.end()) continue;
    // Of the passes that a node reads by default, only those that the preset declares are worth drawing.
    const auto is_named = [&](const PassDeclaration& pass) { return pass.name == setting->second.word; };
    const bool is_shown = !setting->second.is_default || std::any_of(passes.begin(), passes.end(), is_named);
    if (parameter.kind == Parameter::Kind::picture && is_shown) names.insert(setting->second.word);
    if (const auto& expression = setting->second.expression) collect_names(expression->statements, names);
  }
  return names;
}

}  // namespace

std::string preset_graph(const Preset& preset) {
  std::string text = fmt::format("digraph {} {{\n", quoted(preset.origin));
  std::set<std::string> pictures = {"source", "original"};
  for (const auto* passes : {&preset.passes, &standard_passes()}) {
    for (const PassDeclaration& pass : *passes) pictures.insert(pass.name);
  }
  for (const Parameter& parameter : preset.parameters) pictures.erase(parameter.name);
  for (const Step& step : preset.steps) {
    pictures.insert(step.id);
    text +=
        fmt::format("  {} [shape=box, label={}];\n", quoted(step.id),
                    quoted(step.id + "\n" + (step.type != nullptr ? step.type->name : step.preset->origin)));
  }
  std::string previous = "source";
  for (const Step& step : preset.steps) {
    std::set<std::string> read = names_in(step, preset.passes);
    read.insert(step.input ? step.input->word : previous);
    for (const std::string& name : read) {
      if (pictures.contains(name) && name != step.id)
        text += fmt::format("  {} -> {};\n", quoted(name), quoted(step.id));
    }
    previous = step.id;
  }
  return text + "}\n";
}

}  // namespace halation
