#pragma once

#include <string>

#include "preset/preset.h"

// Text about nodes and presets, made from their parameter tables.

namespace halation {

/// For a terminal.
std::string describe_node(const NodeType& type);
std::string describe_preset(const Preset& preset);

/// The manual's pages. Each entry shows the picture gallery/NAME.jpg.
std::string nodes_markdown();
std::string presets_markdown();

/// A JSON Schema (draft 7) for preset files.
std::string preset_schema();

/// The preset's nodes and what each reads, for Graphviz.
std::string preset_graph(const Preset& preset);

}  // namespace halation
