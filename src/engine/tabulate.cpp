#include "engine/tabulate.h"

#include <algorithm>
#include <bit>
#include <map>

namespace halation {
namespace {

/// What a node without operands is at one pixel of the axis.
float leaf_value(const Graph& graph, const Node& node, int pixel, Clock clock) {
  switch (node.kind) {
    case Node::Kind::x:
    case Node::Kind::y:
      return static_cast<float>(pixel) + 0.5F;
    case Node::Kind::row_weight:
      return graph.row_map(node)->weights_of(pixel)[node.dy];
    case Node::Kind::time:
      return clock.time;
    case Node::Kind::frame:
      return clock.frame;
    default:
      return std::bit_cast<float>(node.subject);
  }
}

}  // namespace

std::vector<float> tabulate(const Graph& graph, std::span<const NodeId> nodes, int count, Clock clock) {
  // Each node needed gets a slot of one block. The map's order puts operands first.
  std::map<NodeId, int> slot_of;
  for (std::vector<NodeId> pending(nodes.begin(), nodes.end()); !pending.empty();) {
    const NodeId id = pending.back();
    pending.pop_back();
    if (id >= 0 && slot_of.emplace(id, static_cast<int>(slot_of.size())).second) {
      pending.insert(pending.end(), graph.node(id).in.begin(), graph.node(id).in.end());
    }
  }
  std::vector<float> blocks(slot_of.size() * block_floats);
  const auto block_of = [&](int slot) { return &blocks[std::size_t(slot) * block_floats]; };
  std::vector<Slot> slots(slot_of.size());
  for (int slot = 0; slot < std::ssize(slot_of); ++slot) slots[slot] = {block_of(slot), sizeof(float)};

  std::vector<Instruction> code;
  std::vector<std::pair<const Node*, float*>> leaves;
  for (const auto& [id, slot] : slot_of) {
    const Node& node = graph.node(id);
    if (node.in[0] < 0) {
      leaves.emplace_back(&node, block_of(slot));
      continue;
    }
    std::array<std::int32_t, 5> operands{};
    for (int i = 0; i < 3 && node.in[i] >= 0; ++i) operands[i] = slot_of.at(node.in[i]);
    if (node.kind == Node::Kind::lookup) {
      operands[1] = static_cast<int>(slots.size());
      slots.push_back({&graph.table(node).view()});
    }
    const Form form = node.kind == Node::Kind::lookup ? Form::lookup(false) : Form::of(node.op, 0, 0);
    code.insert(code.end(), {{Form::load(false), operands}, {form, operands}, {Form::store(), {slot}}});
  }

  const int stride = round_up(count);
  std::vector<float> results(nodes.size() * stride);
  for (int start = 0; start < count; start += block_floats) {
    const int length = std::min(block_floats, count - start);
    for (const auto& [node, block] : leaves) {
      if (start > 0 && (node->varies & with_pixel) == 0) continue;
      for (int i = 0; i < length; ++i) block[i] = leaf_value(graph, *node, start + i, clock);
    }
    execute(code, slots.data(), 0, length);
    for (std::size_t i = 0; i < nodes.size(); ++i)
      std::copy_n(block_of(slot_of.at(nodes[i])), length, &results[i * stride + start]);
  }
  return results;
}

}  // namespace halation
