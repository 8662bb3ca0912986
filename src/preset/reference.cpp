#include "preset/reference.h"

#include <fmt/core.h>

#include <algorithm>

#include "preset/library.h"

namespace halation {
namespace {

std::string parameter_lines(const std::vector<Parameter>& parameters) {
  std::string text = "\nParameters:\n";
  for (const Parameter& parameter : parameters) {
    text += fmt::format("  {}{}{}  ({})\n", parameter.name, parameter.initial.empty() ? "" : " = ",
                        parameter.initial, parameter.accepts());
    if (!parameter.help.empty()) text += fmt::format("      {}\n", parameter.help);
  }
  return text;
}

std::string table_cell(const std::string& text) {
  std::string escaped;
  for (const char c : text) escaped += c == '|' || c == '*' ? std::string{'\\', c} : std::string{c};
  return escaped;
}

std::string section(const std::string& name, const std::string& picture, const std::string& summary,
                    const std::vector<Parameter>& parameters) {
  std::string text = fmt::format("\n## {0}\n\n{1}\n\n![{0}](gallery/{2}.jpg)\n\n", name, summary, picture);
  text += "| Parameter | Default | Takes | Meaning |\n|---|---|---|---|\n";
  for (const Parameter& parameter : parameters) {
    text += fmt::format("| `{}` | {} | {} | {} |\n", parameter.name,
                        parameter.initial.empty() ? "" : "`" + parameter.initial + "`", parameter.accepts(),
                        table_cell(parameter.help));
  }
  return text;
}

std::string pass_lines(const Preset& preset, const char* format_start, const char* format_end) {
  std::string text;
  for (const PassDeclaration& pass : preset.passes) {
    text += fmt::format("{}{}{} ({}): {}\n", format_start, pass.name, format_end,
                        pass.optional ? "optional" : "required", pass.help);
  }
  return text;
}

std::string summary_of(const Preset& preset) {
  return preset.credit.empty() ? preset.description : preset.description + "\n" + preset.credit;
}

}  // namespace

std::string describe_node(const NodeType& type) {
  return fmt::format("{}: {}\n{}", type.name, type.summary, parameter_lines(type.parameters));
}

std::string describe_preset(const Preset& preset) {
  std::string text = fmt::format("{}: {}\n", preset.origin, summary_of(preset));
  if (preset.reference_height > 0)
    text +=
        fmt::format("Lengths are for a height of {} and scale with the frame.\n", preset.reference_height);
  text += parameter_lines(preset.parameters);
  if (!preset.passes.empty()) text += "\nPasses:\n" + pass_lines(preset, "  ", "");
  return text;
}

std::string nodes_markdown() {
  std::string text =
      "# Nodes\n\n"
      "Use a node with `-f NAME:key=value`, or in a [preset](writing-presets.md). Numbers may be\n"
      "[expressions](expressions.md) of time. Lengths in pixels are multiplied by the pixel scale.\n"
      "`scripts/gallery` generates this page from the nodes' own tables, and holds each picture's "
      "settings.\n";
  for (const NodeType& type : node_types())
    text += section(type.name, "node-" + type.name, type.summary, type.parameters);
  return text;
}

std::string presets_markdown() {
  std::string text =
      "# Presets\n\n"
      "Choose one with `-p NAME` and change it with `--set key=value`. `halation presets NAME --json` prints "
      "its\n"
      "file, to start [your own](writing-presets.md) from. `scripts/gallery` generates this page.\n";
  for (const std::string& name : built_in_preset_names()) {
    const std::shared_ptr<const Preset> preset = PresetLoader().load(name, {}, name);
    text += section(name, name, summary_of(*preset), preset->parameters);
    if (!preset->passes.empty()) text += "\n[Passes](passes.md):\n\n" + pass_lines(*preset, "- `", "`");
  }
  return text;
}

}  // namespace halation
