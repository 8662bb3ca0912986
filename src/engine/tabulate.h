#pragma once

#include <span>
#include <vector>

#include "engine/graph.h"

namespace halation {

/// Evaluates nodes that vary along one axis at most, at the first `count` pixels of that axis. The results
/// lie one after another, each round_up(count) long.
std::vector<float> tabulate(const Graph& graph, std::span<const NodeId> nodes, int count, Clock clock);

/// A node that is the same at every pixel.
inline float value_at(const Graph& graph, NodeId node, Clock clock) {
  return tabulate(graph, {&node, 1}, 1, clock)[0];
}

}  // namespace halation
