#include <algorithm>

#include "engine/program.h"

namespace halation {

class Program::Compiler {
 public:
  Compiler(Program& program, const std::vector<PlaneId>& planes, const Kept& kept)
      : program_(program),
        graph_(program.graph_),
        kept_(kept),
        depth_(graph_.planes()[planes.front()].depth) {
    for (const PlaneId id : planes) {
      const Plane& plane = graph_.planes()[id];
      for (const NodeId value : plane.values) count_uses(value);
      if (!plane.packing) facts_[plane.values.front()].output = id;
    }
    for (const auto& [id, facts] : facts_) {
      if (is_computed(id) && graph_.node(id).op == Op::add) fuse_product(id);
    }
    for (auto& [id, facts] : facts_) {
      if (is_computed(id) && !facts.is_fused) emit(id, facts);
    }
    for (const PlaneId id : planes) finish(id);
  }

 private:
  struct Facts {
    int uses = 0;
    int slot = -1;
    PlaneId output = -1;
    int fused_operand = -1;  ///< Of a sum: which operand is the product that it absorbs.
    bool is_fused = false;
  };

  /// The plane that holds this value already, or -1. Unpacking again is as cheap as reading.
  PlaneId keeper(NodeId id) const {
    const auto found = kept_.find({id, program_.size});
    const Node& node = graph_.node(id);
    return found != kept_.end() && node.depth < depth_ && node.kind != Node::Kind::unpack ? found->second
                                                                                          : -1;
  }

  bool is_computed(NodeId id) const {
    return graph_.node(id).is_per_pixel() && graph_.node(id).kind != Node::Kind::read && keeper(id) < 0;
  }

  void count_uses(NodeId root) {
    for (std::vector<NodeId> pending = {root}; !pending.empty();) {
      const NodeId id = pending.back();
      pending.pop_back();
      if (id >= 0 && facts_[id].uses++ == 0 && is_computed(id)) {
        pending.insert(pending.end(), graph_.node(id).in.begin(), graph_.node(id).in.end());
      }
    }
  }

  void fuse_product(NodeId sum) {
    for (const int i : {0, 1}) {
      const NodeId product = graph_.node(sum).in[i];
      if (is_computed(product) && graph_.node(product).op == Op::mul && facts_[product].uses == 1) {
        facts_[product].is_fused = true;
        facts_[sum].fused_operand = i;
        return;
      }
    }
  }

  int add_slot(const Slot& slot) {
    program_.slots_.push_back(slot);
    return static_cast<int>(program_.slots_.size() - 1);
  }

  int take_temporary() {
    if (free_.empty()) return add_slot({.index = program_.temporaries_++});
    const int slot = free_.back();
    free_.pop_back();
    return slot;
  }

  void add_input(const Stage::Input& input, int dy) {
    auto& inputs = program_.inputs;
    std::size_t i = 0;
    while (i < inputs.size() && inputs[i].plane != input.plane) ++i;
    if (i == inputs.size()) {
      inputs.push_back(input);
      program_.row_offsets_.push_back({dy, dy});
    }
    inputs[i] = {input.plane, std::max(inputs[i].reach, input.reach), inputs[i].whole || input.whole};
    RowRange& offsets = program_.row_offsets_[i];
    offsets = {std::min(offsets.first, dy), std::max(offsets.last, dy)};
  }

  int plane_slot(PlaneId plane, int dx = 0, int dy = 0) {
    return add_slot({.kind = Slot::Kind::plane, .index = plane, .dx = dx, .dy = dy, .step = sizeof(float)});
  }

  int hoist(NodeId id, Hoisted& hoisted, Slot::Kind kind, int step) {
    hoisted.nodes.push_back(id);
    hoisted.animated |= (graph_.node(id).varies & with_frame) != 0;
    return add_slot({.kind = kind, .index = static_cast<int>(hoisted.nodes.size() - 1), .step = step});
  }

  /// Where a value is found. Computed ones have their slot by the time they are used.
  int slot_of(NodeId id) {
    int& slot = facts_[id].slot;
    if (slot >= 0) return slot;
    const Node& node = graph_.node(id);
    if (node.is_per_pixel()) {
      const bool is_read = node.kind == Node::Kind::read;
      const Node read = is_read ? node : Node{.subject = keeper(id)};
      add_input({read.subject, std::abs(read.dx)}, read.dy);
      return slot = plane_slot(read.subject, read.dx, read.dy);
    }
    if ((node.varies & with_x) != 0) return slot = hoist(id, program_.columns_, Slot::Kind::column_value, 4);
    if ((node.varies & with_y) != 0) return slot = hoist(id, program_.rows_, Slot::Kind::row_value, 0);
    return slot = hoist(id, program_.uniforms_, Slot::Kind::uniform, 0);
  }

  bool is_scalar(NodeId id) const { return (graph_.node(id).varies & with_x) == 0; }

  void copy(NodeId id, int to) {
    program_.instructions_.push_back(
        {op_kernel(Op::copy, is_scalar(id) ? 1 : 0), "copy", to, {slot_of(id)}, 1});
  }

  /// Fills in the operands and frees those used for the last time. Returns which are scalars; without
  /// `takes_scalars`, those are first spread over a temporary.
  unsigned consume(Instruction& instruction, const std::vector<NodeId>& operands, bool takes_scalars) {
    unsigned scalars = 0;
    std::vector<int> finished;
    for (const NodeId id : operands) {
      int slot = slot_of(id);
      if (is_scalar(id) && !takes_scalars) {
        copy(id, slot = take_temporary());
        finished.push_back(slot);
      } else if (--facts_[id].uses == 0 && program_.slots_[slot].kind == Slot::Kind::temporary) {
        finished.push_back(slot);
      }
      scalars |= (is_scalar(id) ? 1U : 0U) << instruction.operands;
      instruction.in[instruction.operands++] = slot;
    }
    free_.insert(free_.end(), finished.begin(), finished.end());
    return scalars;
  }

  Instruction instruction_for(const Node& node, const Facts& facts) {
    std::vector<NodeId> operands(node.in.begin(), std::find(node.in.begin(), node.in.end(), -1));
    Instruction instruction;
    if (node.kind == Node::Kind::unpack) {
      const SourceChannel& channel = graph_.channel(node);
      const int slot = add_slot({.kind = Slot::Kind::source,
                                 .index = channel.source,
                                 .part = channel.plane,
                                 .step = channel.layout.pixel_bytes()});
      instruction = {unpack_kernel(channel.layout), "unpack", 0, {slot}, 1, &channel.layout};
    } else if (node.kind == Node::Kind::lookup) {
      instruction = {.kernel = lookup_kernel(), .name = "lookup", .context = &graph_.table(node).view()};
      consume(instruction, operands, false);
      program_.cost += 6;
    } else if (node.kind == Node::Kind::sample) {
      add_input({node.subject, 1, true}, 0);
      instruction = {.kernel = sample_kernel(node.sampling), .name = "sample", .sampled = node.subject};
      consume(instruction, operands, false);
      program_.cost += 16;
    } else {
      const Op op = facts.fused_operand < 0 ? node.op : Op::mul_add;
      if (facts.fused_operand >= 0) {
        const Node& product = graph_.node(node.in[facts.fused_operand]);
        operands = {product.in[0], product.in[1], node.in[1 - facts.fused_operand]};
      }
      instruction.name = name_of(op);
      instruction.kernel = op_kernel(op, consume(instruction, operands, true));
    }
    return instruction;
  }

  void emit(NodeId id, Facts& facts) {
    Instruction instruction = instruction_for(graph_.node(id), facts);
    instruction.out = facts.slot = facts.output >= 0 ? plane_slot(facts.output) : take_temporary();
    program_.instructions_.push_back(instruction);
  }

  void finish(PlaneId id) {
    const Plane& plane = graph_.planes()[id];
    if (!plane.packing) {
      program_.outputs.push_back(id);
      if (!is_computed(plane.values.front())) copy(plane.values.front(), plane_slot(id));
      return;
    }
    const SampleLayout& layout = plane.packing->layout;
    Instruction instruction{.kernel = pack_kernel(layout), .name = "pack", .context = &layout};
    consume(instruction, plane.values, false);
    instruction.out =
        add_slot({.kind = Slot::Kind::target, .index = plane.packing->plane, .step = layout.pixel_bytes()});
    program_.instructions_.push_back(instruction);
  }

  Program& program_;
  const Graph& graph_;
  const Kept& kept_;
  int depth_;
  std::map<NodeId, Facts> facts_;  ///< In order, so operands come first.
  std::vector<int> free_;
};

Program::Program(const Graph& graph, const std::vector<PlaneId>& planes, const Kept& kept) : graph_(graph) {
  size = graph.planes()[planes.front()].size;
  rows_.count = size.height;
  columns_.count = size.width;
  cost = 0;
  const Compiler compiler(*this, planes, kept);
  cost += static_cast<float>(instructions_.size());

  // Runs as long as fit beside each other in the first-level cache, and of equal length across the row.
  constexpr int cache_floats = 5 * 1024;
  const int longest = std::clamp(cache_floats / (temporaries_ + 3), 2 * block_floats, 1024);
  const int runs = (size.width + longest - 1) / longest;
  run_length_ = round_up((size.width + runs - 1) / runs);
  scratch_bytes = temporary_bytes(temporaries_) + slots_.size() * sizeof(void*);
}

}  // namespace halation
