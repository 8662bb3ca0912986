#include "engine/graph.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "engine/tabulate.h"
#include "halation/error.h"

namespace halation {
namespace {

void require_room(std::size_t used, std::size_t limit, const char* what) {
  if (used < limit) return;
  throw UsageError(fmt::format("the look needs more than the limit of {} {}. Use fewer nodes.", limit, what));
}

}  // namespace

Value Graph::add(Node node) {
  for (const NodeId operand : node.in) {
    if (operand < 0) continue;
    node.varies |= nodes_[operand].varies;
    node.depth = std::max(node.depth, nodes_[operand].depth);
  }
  require_room(nodes_.size(), max_nodes, "operations a pixel");
  const auto [known, is_new] = known_nodes_.emplace(node, static_cast<NodeId>(nodes_.size()));
  if (is_new) nodes_.push_back(node);
  return {*this, known->second};
}

PlaneId Graph::add(Plane plane) {
  require_room(planes_.size(), max_planes, "planes");
  for (const NodeId id : plane.values) plane.depth = std::max(plane.depth, nodes_[id].depth);
  planes_.push_back(std::move(plane));
  return static_cast<PlaneId>(planes_.size() - 1);
}

NodeId Graph::node_of(Value value) {
  return value.is_constant() ? add(Node{.subject = std::bit_cast<std::int32_t>(value.constant())}).node()
                             : value.node();
}

Value Graph::value(NodeId id) {
  return nodes_[id].kind == Node::Kind::constant ? Value(std::bit_cast<float>(nodes_[id].subject))
                                                 : Value(*this, id);
}

Value Graph::unpack(const SourceChannel& channel) {
  channels_.push_back(channel);
  return add(
      {.kind = Node::Kind::unpack, .subject = static_cast<int>(channels_.size() - 1), .varies = with_pixel});
}

Value Graph::operation(Op op, const std::array<Value, 3>& operands) {
  Node node{.kind = Node::Kind::op, .op = op};
  for (int i = 0; i < arity(op); ++i) node.in[i] = node_of(operands[i]);
  return add(node);
}

Value Graph::look_up(const Table& table, Value index) {
  const auto known = std::find_if(tables_.begin(), tables_.end(),
                                  [&](const Table& other) { return other.view().data == table.view().data; });
  const auto subject = static_cast<std::int32_t>(known - tables_.begin());
  if (known == tables_.end()) tables_.push_back(table);
  return add({.kind = Node::Kind::lookup, .in = {node_of(index), -1, -1}, .subject = subject});
}

Value Graph::mark_coarse(Value value) {
  if (!value.is_constant()) coarse_.insert(value.node());
  return value;
}

PlaneId Graph::store(Value value, Size size, Precision precision) {
  const NodeId id = node_of(value);
  const Node& source = nodes_[id];
  if (source.is_plain_read() && planes_[source.subject].precision == precision) return source.subject;
  const auto [known, is_new] = stored_.try_emplace({id, size, precision});
  if (is_new) known->second = add(Plane{.size = size, .precision = precision, .values = {id}});
  return known->second;
}

PlaneId Graph::add_stage(std::unique_ptr<Stage> stage, int count) {
  for (const std::unique_ptr<Stage>& other : stages_) {
    if (other->size == stage->size &&
        std::equal(other->inputs.begin(), other->inputs.end(), stage->inputs.begin(), stage->inputs.end(),
                   [](const auto& a, const auto& b) { return a.plane == b.plane; }) &&
        other->does_the_same(*stage)) {
      return other->outputs.front();
    }
  }
  int depth = 0;
  for (const Stage::Input& input : stage->inputs) depth = std::max(depth, planes_[input.plane].depth + 1);
  for (int i = 0; i < count; ++i)
    stage->outputs.push_back(
        add(Plane{.size = stage->size, .precision = stage->precision, .depth = depth, .stage = stage.get()}));
  return stages_.emplace_back(std::move(stage))->outputs.front();
}

Value Graph::read(PlaneId plane, int dx, int dy) {
  const Plane& source = planes_[plane];
  dx = std::clamp(dx, 1 - source.size.width, source.size.width - 1);
  dy = std::clamp(dy, 1 - source.size.height, source.size.height - 1);
  if (dx == 0 && dy == 0 && !source.values.empty() && source.precision == Precision::floats)
    return value(source.values.front());
  return add({.kind = Node::Kind::read,
              .subject = plane,
              .dx = dx,
              .dy = dy,
              .varies = with_pixel,
              .depth = source.depth + 1});
}

Value Graph::read_filtered(PlaneId plane, const AxisMap& map) {
  const auto index = static_cast<int>(std::find(row_maps_.begin(), row_maps_.end(), map) - row_maps_.begin());
  if (index == std::ssize(row_maps_)) row_maps_.push_back(map);
  Value sum = 0;
  for (int tap = 0; tap < map.taps; ++tap) {
    const Value row = add({.kind = Node::Kind::read,
                           .subject = plane,
                           .dy = tap,
                           .map = index,
                           .varies = with_pixel,
                           .depth = planes_[plane].depth + 1});
    // A lone tap weighs 1.
    sum = map.taps == 1
              ? row
              : sum + row * add({.kind = Node::Kind::row_weight, .dy = tap, .map = index, .varies = with_y});
  }
  return sum;
}

Value Graph::sample(PlaneId plane, Value x, Value y, Sampling sampling) {
  return add({.kind = Node::Kind::sample,
              .sampling = sampling,
              .in = {node_of(x), node_of(y), -1},
              .subject = plane,
              .varies = with_pixel,
              .depth = planes_[plane].depth + 1});
}

std::optional<std::pair<SourceChannel, NodeId>> Graph::common_offset(
    const std::vector<Value>& channels) const {
  std::optional<std::pair<SourceChannel, NodeId>> found;
  for (int c = 0; c < 3; ++c) {
    if (channels[c].is_constant() || nodes_[channels[c].node()].op != Op::add) return std::nullopt;
    // Sums put the older operand second, and sources are unpacked first.
    const auto [offset, base, unused] = nodes_[channels[c].node()].in;
    if (nodes_[base].kind != Node::Kind::unpack) return std::nullopt;
    const SourceChannel& source = channel(nodes_[base]);
    if (c == 0) found = {source, offset};
    if (!source.layout.is_rgb8() || source.layout.channel != c || source.source != found->first.source ||
        offset != found->second) {
      return std::nullopt;
    }
  }
  return found;
}

void Graph::pack(Size size, const Plane::Packing& packing, const std::vector<Value>& channels) {
  Plane plane{.size = size, .packing = packing};
  if (const auto offset = packing.layout.is_rgb8() ? common_offset(channels) : std::nullopt) {
    plane.values = {offset->second};
    plane.packing->base = offset->first;
    add(std::move(plane));
    return;
  }
  for (const Value channel : channels) {
    const NodeId id = node_of(channel);
    // Packing integers clamps anyway.
    const bool clamps_twice = packing.layout.type != SampleType::f32 && nodes_[id].op == Op::saturate;
    plane.values.push_back(clamps_twice ? nodes_[id].in[0] : id);
  }
  add(std::move(plane));
}

float Graph::settle(Value value) {
  if (value.is_constant()) return value.constant();
  return settled_[value.node()] = value_at(*this, value.node(), clock_);
}

bool Graph::holds_at(Clock clock) const {
  return std::all_of(settled_.begin(), settled_.end(),
                     [&](const auto& entry) { return value_at(*this, entry.first, clock) == entry.second; });
}

}  // namespace halation
