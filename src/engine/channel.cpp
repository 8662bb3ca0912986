#include "engine/channel.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <numeric>
#include <utility>

#include "kernels/sums.h"

namespace halation {
namespace {

struct Part {
  NodeId node = 0;
  float weight = 1;
  /// The node is a tap of a column filter, and has that tap's weight as well.
  bool is_tap = false;
};

/// The value as a weighted sum of nodes that are no sums themselves, or nothing if it is too long to follow.
std::vector<Part> parts_of(Graph& graph, Value value) {
  constexpr int most_steps = 256;
  std::vector<Part> parts;
  std::vector<Part> pending = {{graph.node_of(value)}};
  for (int steps = 0; !pending.empty(); ++steps) {
    if (steps == most_steps) return {};
    const Part part = pending.back();
    pending.pop_back();
    const Node& node = graph.node(part.node);
    const auto [a, b, unused] = node.in;
    const Op op = graph.is_coarse(part.node) ? Op::copy : node.op;
    const auto weighs = [&](NodeId weight, NodeId tap) {
      const Node& factor = graph.node(weight);
      const Node& read = graph.node(tap);
      return factor.kind == Node::Kind::row_weight && read.kind == Node::Kind::read &&
             factor.map == read.map && factor.dy == read.dy;
    };
    if (op == Op::add) {
      pending.insert(pending.end(), {{a, part.weight}, {b, part.weight}});
    } else if (op == Op::mul && graph.value(b).is_constant()) {
      pending.push_back({a, part.weight * graph.value(b).constant()});
    } else if (op == Op::mul && (weighs(a, b) || weighs(b, a))) {
      parts.push_back({weighs(a, b) ? b : a, part.weight, true});
    } else {
      parts.push_back(part);
    }
  }
  return parts;
}

/// Whether a value plainly lies in 0..1, looking `depth` products deep.
bool is_mask(const Graph& graph, NodeId id, int depth = 4) {
  const Node& node = graph.node(id);
  if (node.op == Op::saturate) return true;
  if (depth == 0 || (node.op != Op::mul && node.op != Op::square && node.op != Op::sqrt)) return false;
  return is_mask(graph, node.in[0], depth - 1) &&
         (node.op != Op::mul || is_mask(graph, node.in[1], depth - 1));
}

bool is_masked(const Graph& graph, NodeId id) {
  const auto [a, b, unused] = graph.node(id).in;
  return graph.node(id).op == Op::mul &&
         ((graph.is_coarse(a) && is_mask(graph, b)) || (graph.is_coarse(b) && is_mask(graph, a)));
}

/// A weighted sum of rows of fixed-point planes, at twice the speed of a program's.
class PlaneSum final : public Stage {
 public:
  PlaneSum(const Graph& graph, const std::vector<Part>& parts, Size result) {
    size = result;
    precision = Precision::fixed;
    cost = static_cast<float>(parts.size());
    std::vector<Term> terms;
    int period = 1;
    for (const Part& part : parts) {
      const Node& read = graph.node(part.node);
      add_input({read.subject, std::abs(read.dx)});
      terms.push_back({index_of({read.subject, {read.dy, graph.row_map(read)}}), read.dx});
      if (part.is_tap) period = std::min(std::lcm(period, graph.row_map(read)->period()), size.height);
    }
    for (int y = 0; y < period; ++y) {
      for (std::size_t i = 0; i < parts.size(); ++i) {
        const Node& read = graph.node(parts[i].node);
        terms[i].weight =
            parts[i].weight * (parts[i].is_tap ? graph.row_map(read)->weights_of(y)[read.dy] : 1);
      }
      sums_.emplace_back(precision, terms);
    }
    scratch_bytes = rows_.size() * sizeof(void*);
  }

  RowRange rows_read(std::size_t index, int y) const override {
    RowRange range = {INT_MAX, INT_MIN};
    for (const auto& [plane, row] : rows_) {
      if (plane != inputs[index].plane) continue;
      range = {std::min(range.first, row.of(y)), std::max(range.last, row.of(y))};
    }
    return range;
  }

  void run(const StageContext& context, int y) const override {
    auto* const starts = reinterpret_cast<const void**>(context.scratch);
    for (std::size_t i = 0; i < rows_.size(); ++i)
      starts[i] = context.planes[rows_[i].first].row(rows_[i].second.of(y));
    sums_[y % sums_.size()].run(starts, 0, context.planes[outputs[0]].row(y), size.width);
  }

  std::string describe() const override { return fmt::format("sum, {} terms", sums_.front().size()); }

  bool does_the_same(const Stage& other) const override {
    const auto* sum = dynamic_cast<const PlaneSum*>(&other);
    return sum != nullptr && sum->rows_ == rows_ && sum->sums_ == sums_;
  }

 private:
  using Row = std::pair<PlaneId, RowChoice>;

  int index_of(const Row& row) {
    auto known = std::ranges::find(rows_, row);
    if (known == rows_.end()) known = rows_.insert(known, row);
    return static_cast<int>(known - rows_.begin());
  }

  std::vector<Row> rows_;
  std::vector<WeightedSum> sums_;  ///< For each row of a period.
};

}  // namespace

PlaneId plane_of(Graph& graph, const Channel& channel) {
  const std::vector<Part> parts =
      channel.precision == Precision::fixed ? parts_of(graph, channel.value) : std::vector<Part>();
  const bool is_sum = parts.size() > 1 && std::ranges::all_of(parts, [&](const Part& part) {
                        return graph.reads_fixed(part.node) && std::abs(part.weight) <= 1;
                      });
  return is_sum ? graph.add_stage(std::make_unique<PlaneSum>(graph, parts, channel.size))
                : graph.store(channel.value, channel.size, channel.precision);
}

Channel compacted(Graph& graph, const Channel& channel, bool draft) {
  float total = 0;
  for (const Part& part : parts_of(graph, channel.value)) {
    if (part.weight < 0 || !(graph.is_coarse(part.node) || (draft && is_masked(graph, part.node))))
      return channel;
    total += part.weight;
  }
  // A darkened picture may be brightened again, and its rounding with it.
  if (total < 0.5F || total > 1.01F) return channel;
  return {graph.read(graph.store(channel.value, channel.size, Precision::fixed)), channel.size,
          Precision::fixed};
}

Value expanded(Graph& graph, const Channel& channel) {
  if (channel.precision == Precision::floats) return channel.value;
  return graph.mark_coarse(graph.read(plane_of(graph, channel)));
}

}  // namespace halation
