#include "engine/tabulate.h"

#include <algorithm>
#include <bit>
#include <map>

namespace halation {

std::vector<float> tabulate(const Graph& graph, std::span<const NodeId> nodes, int count, Clock clock) {
  // Each node needed gets a run of floats. The map's order puts operands first.
  std::map<NodeId, float*> runs;
  for (std::vector<NodeId> pending(nodes.begin(), nodes.end()); !pending.empty();) {
    const NodeId id = pending.back();
    pending.pop_back();
    if (id >= 0 && runs.emplace(id, nullptr).second) {
      pending.insert(pending.end(), graph.node(id).in.begin(), graph.node(id).in.end());
    }
  }
  const int stride = round_up(count);
  const int length = std::min(stride, runs.size() > 1000 ? block_floats : 8 * block_floats);
  std::vector<float> memory(runs.size() * length);
  for (std::size_t index = 0; auto& [id, run] : runs) run = &memory[length * index++];

  std::vector<float> results(nodes.size() * stride);
  for (int start = 0; start < count; start += length) {
    for (const auto& [id, run] : runs) {
      const Node& node = graph.node(id);
      if (start > 0 && (node.varies & with_pixel) == 0) continue;
      Call call{.out = run, .count = length};
      for (int i = 0; i < 3 && node.in[i] >= 0; ++i) call.in[i] = runs.at(node.in[i]);
      switch (node.kind) {
        case Node::Kind::op:
          op_kernel(node.op, 0)(call);
          break;
        case Node::Kind::lookup:
          call.context = &graph.table(node).view();
          lookup_kernel()(call);
          break;
        case Node::Kind::x:
        case Node::Kind::y:
          for (int i = 0; i < length; ++i) run[i] = static_cast<float>(start + i) + 0.5F;
          break;
        default:
          std::fill_n(run, length,
                      node.kind == Node::Kind::time    ? clock.time
                      : node.kind == Node::Kind::frame ? clock.frame
                                                       : std::bit_cast<float>(node.subject));
      }
    }
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      std::copy_n(runs.at(nodes[i]), std::min(length, stride - start), &results[i * stride + start]);
    }
  }
  return results;
}

}  // namespace halation
