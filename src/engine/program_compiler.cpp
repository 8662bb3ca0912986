#include <algorithm>
#include <utility>

#include "engine/program.h"

namespace halation {

class Program::Compiler {
 public:
  Compiler(Program& program, std::vector<PlaneId> planes, const Kept& kept)
      : program_(program),
        graph_(program.graph_),
        kept_(kept),
        depth_(graph_.planes()[planes.front()].depth) {
    add_place({});  // For unused operands.
    std::erase_if(planes, [&](PlaneId id) { return unpack_directly(id); });
    for (const PlaneId id : planes) {
      const Plane& plane = graph_.planes()[id];
      for (const NodeId value : plane.values) count_uses(value);
      if (!plane.packing) facts_[plane.values.front()].outputs.push_back(id);
    }
    for (auto& [id, facts] : facts_) {
      if (is_computed(id)) analyse(id, facts);
    }
    for (const PlaneId id : planes) {
      for (const NodeId value : graph_.planes()[id].values) compute(value);
      finish(id);
    }
  }

 private:
  struct Facts {
    int uses = 0;    ///< Those still to come.
    int height = 0;  ///< The longest chain of instructions that leads to it.
    Op op = Op::copy;
    std::vector<NodeId> operands;
    std::vector<PlaneId> outputs;  ///< The planes that store it.
    int place = -1;
    bool is_done = false;
  };

  /// The plane that holds this value already, or -1. Unpacking again is as cheap as reading.
  PlaneId keeper(NodeId id) const {
    const auto found = kept_.find({id, program_.size});
    const Node& node = graph_.node(id);
    return found != kept_.end() && node.depth < depth_ && node.kind != Node::Kind::unpack ? found->second
                                                                                          : -1;
  }

  bool is_computed(NodeId id) const {
    const Node& node = graph_.node(id);
    return node.is_per_pixel() && (node.kind != Node::Kind::read || graph_.reads_fixed(id)) && keeper(id) < 0;
  }
  bool is_fixed(PlaneId plane) const { return graph_.planes()[plane].precision == Precision::fixed; }
  bool is_scalar(NodeId id) const { return (graph_.node(id).varies & with_x) == 0; }

  void count_uses(NodeId root) {
    for (std::vector<NodeId> pending = {root}; !pending.empty();) {
      const NodeId id = pending.back();
      pending.pop_back();
      if (id >= 0 && facts_[id].uses++ == 0 && is_computed(id)) {
        pending.insert(pending.end(), graph_.node(id).in.begin(), graph_.node(id).in.end());
      }
    }
  }

  void analyse(NodeId id, Facts& facts) {
    const Node& node = graph_.node(id);
    if (node.kind == Node::Kind::unpack) unpacked_.push_back(id);
    facts.op = node.op;
    facts.operands.assign(node.in.begin(), std::find(node.in.begin(), node.in.end(), -1));
    // A sum absorbs a product that nothing else uses: the shorter one, as the longer chain is best left in
    // one piece.
    int product = -1;
    for (int i = 0; i < 2 && node.op == Op::add; ++i) {
      const Facts& term = facts_[node.in[i]];
      if (term.op == Op::mul && term.uses == 1 && (product < 0 || term.height < facts_[node.in[0]].height))
        product = i;
    }
    if (product >= 0) {
      const std::vector<NodeId>& factors = facts_[node.in[product]].operands;
      facts.op = Op::mul_add;
      facts.operands = {factors[0], factors[1], node.in[1 - product]};
    }
    for (const NodeId operand : facts.operands) facts.height = std::max(facts.height, facts_[operand].height);
    ++facts.height;
  }

  /// Emits what `root` needs, depth first. Taking the longest chain first keeps temporaries few.
  void compute(NodeId root) {
    for (std::vector<NodeId> pending = {root}; !pending.empty();) {
      Facts& facts = facts_[pending.back()];
      const auto work_left = [&](NodeId id) { return facts_[id].is_done ? 0 : facts_[id].height; };
      const auto next = std::max_element(facts.operands.begin(), facts.operands.end(),
                                         [&](NodeId a, NodeId b) { return work_left(a) < work_left(b); });
      if (next != facts.operands.end() && work_left(*next) > 0) {
        pending.push_back(*next);
        continue;
      }
      if (work_left(pending.back()) > 0) emit(pending.back(), facts);
      pending.pop_back();
    }
  }

  int add_place(const Place& place) {
    const auto index = static_cast<int>(program_.places_.size());
    if (place.kind >= Place::Kind::source) program_.frame_places_.push_back(index);
    program_.places_.push_back(place);
    return index;
  }

  int take_temporary() {
    if (free_.empty()) return add_place({Place::Kind::temporary, static_cast<int>(program_.temporaries_++)});
    const int place = free_.back();
    free_.pop_back();
    return place;
  }

  void add_input(const Stage::Input& input, RowChoice row) {
    const std::size_t index = program_.add_input(input);
    program_.rows_chosen_.resize(program_.inputs.size());
    program_.rows_chosen_[index].push_back(row);
  }

  int hoist(NodeId id, Hoisted& hoisted, Place::Kind kind) {
    hoisted.nodes.push_back(id);
    hoisted.animated |= (graph_.node(id).varies & with_frame) != 0;
    return add_place({kind, static_cast<int>(hoisted.nodes.size() - 1)});
  }

  int place_in(PlaneId plane, int dx, RowChoice row) {
    return add_place({.kind = Place::Kind::row,
                      .index = plane,
                      .dx = dx,
                      .row = row,
                      .step = sample_bytes(graph_.planes()[plane].precision)});
  }

  int place_read(const Node& read) {
    const RowChoice row = {read.dy, graph_.row_map(read)};
    add_input({read.subject, std::abs(read.dx)}, row);
    return place_in(read.subject, read.dx, row);
  }

  /// Where a value is in memory. A computed one has its place by the time it leaves the accumulator.
  int place_of(NodeId id) {
    int& place = facts_[id].place;
    if (place >= 0) return place;
    const Node& node = graph_.node(id);
    if (node.is_per_pixel()) return place = place_read(keeper(id) < 0 ? node : Node{.subject = keeper(id)});
    if ((node.varies & with_x) != 0) return place = hoist(id, program_.columns_, Place::Kind::column_value);
    if ((node.varies & with_y) != 0) return place = hoist(id, program_.rows_, Place::Kind::row_value);
    return place = hoist(id, program_.uniforms_, Place::Kind::uniform);
  }

  void add(const Form& form, const std::array<std::int32_t, 5>& places) {
    program_.code_.emplace_back(form, places);
  }

  /// Stores the accumulator if more than `spared` uses of it are to come.
  void save(int spared = 0) {
    if (held_ < 0 || facts_[held_].place >= 0 || facts_[held_].uses <= spared) return;
    add(Form::store(), {facts_[held_].place = take_temporary()});
  }

  void hold(NodeId id) {
    if (held_ == id) return;
    save();
    add(Form::load(is_scalar(id)), {place_of(id)});
    held_ = id;
  }

  /// Puts operand `index` in the accumulator, and returns the places of the others. Without `takes_scalars`,
  /// those are spread over a temporary.
  std::array<std::int32_t, 5> arrange(const std::vector<NodeId>& operands, std::size_t index,
                                      bool takes_scalars) {
    std::array<std::int32_t, 5> places{};
    std::vector<int> finished;
    for (std::size_t i = 0; i < operands.size() && !takes_scalars; ++i) {
      if (i == index || !is_scalar(operands[i])) continue;
      hold(operands[i]);
      add(Form::store(), {places[i] = finished.emplace_back(take_temporary())});
    }
    hold(operands[index]);
    save(1);
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (i != index && places[i] == 0) places[i] = place_of(operands[i]);
      Facts& facts = facts_[operands[i]];
      if (--facts.uses == 0 && facts.place >= 0 &&
          program_.places_[facts.place].kind == Place::Kind::temporary) {
        finished.push_back(facts.place);
      }
    }
    free_.insert(free_.end(), finished.begin(), finished.end());
    return places;
  }

  void emit_op(const Facts& facts) {
    const std::vector<NodeId>& operands = facts.operands;
    auto chosen = std::find(operands.begin(), operands.end(), held_);
    if (chosen == operands.end())
      chosen = std::find_if(operands.begin(), operands.end(), [&](NodeId id) { return !is_scalar(id); });
    const auto index = static_cast<int>(chosen - operands.begin());
    unsigned scalars = 0;
    for (std::size_t i = 0; i < operands.size(); ++i) scalars |= (is_scalar(operands[i]) ? 1U : 0U) << i;
    add(Form::of(facts.op, index, scalars), arrange(operands, index, true));
    program_.steps_.push_back(name_of(facts.op));
  }

  int source_place(const SourceChannel& channel) {
    for (const int index : program_.frame_places_) {
      const Place& place = program_.places_[index];
      if (place.kind == Place::Kind::source && place.index == channel.source && place.part == channel.plane)
        return index;
    }
    return add_place({.kind = Place::Kind::source,
                      .index = channel.source,
                      .part = channel.plane,
                      .step = channel.layout.pixel_bytes()});
  }

  /// The three channels of the 8-bit RGB frame that `channel` is from, if the program needs them all.
  std::vector<NodeId> whole_pixel(const SourceChannel& channel) const {
    std::vector<NodeId> ids;
    for (const NodeId id : unpacked_) {
      if (graph_.channel(graph_.node(id)).source == channel.source) ids.push_back(id);
    }
    const auto index = [&](NodeId id) { return graph_.channel(graph_.node(id)).layout.channel; };
    std::sort(ids.begin(), ids.end(), [&](NodeId a, NodeId b) { return index(a) < index(b); });
    const bool is_rgb = ids.size() == 3 && index(ids[0]) == 0 && index(ids[1]) == 1 && index(ids[2]) == 2;
    return is_rgb && channel.layout.is_rgb8() ? ids : std::vector<NodeId>();
  }

  /// Fills a fixed-point plane from 8-bit RGB without passing through floats, if that is all it holds.
  bool unpack_directly(PlaneId plane) {
    const Node& node = graph_.node(graph_.planes()[plane].values.front());
    if (!is_fixed(plane) || node.kind != Node::Kind::unpack || !graph_.channel(node).layout.is_rgb8())
      return false;
    const SourceChannel& channel = graph_.channel(node);
    add(Form::unpack_fixed(),
        {source_place(channel), add_place({.fixed = &channel.layout}), place_in(plane, 0, {})});
    program_.outputs.push_back(plane);
    program_.steps_.emplace_back("unpack");
    return true;
  }

  void emit_unpack(NodeId id) {
    const SourceChannel& channel = graph_.channel(graph_.node(id));
    save();
    std::array<std::int32_t, 5> places = {source_place(channel), add_place({.fixed = &channel.layout})};
    const std::vector<NodeId> pixel = whole_pixel(channel);
    for (std::size_t c = 0; c + 1 < pixel.size(); ++c) {
      Facts& facts = facts_[pixel[c]];
      const auto output =
          std::ranges::find_if(facts.outputs, [&](PlaneId plane) { return !is_fixed(plane); });
      places[2 + c] = facts.place =
          output != facts.outputs.end() ? place_in(*output, 0, {}) : take_temporary();
      if (output != facts.outputs.end()) facts.outputs.erase(output);
      facts.is_done = true;
    }
    add(pixel.empty() ? Form::unpack(channel.layout.type, channel.layout.channels) : Form::unpack_rgb(),
        places);
    program_.steps_.emplace_back(pixel.empty() ? "unpack" : "unpack_rgb");
    computed(pixel.empty() ? id : pixel.back());
  }

  void emit(NodeId id, Facts& facts) {
    const Node& node = graph_.node(id);
    if (node.kind == Node::Kind::unpack) {
      return emit_unpack(id);
    }
    if (node.kind == Node::Kind::read) {
      save();
      add(Form::load_fixed(), {place_read(node)});
      program_.steps_.emplace_back("widen");
    } else if (node.kind == Node::Kind::lookup) {
      const Table& table = graph_.table(node);
      arrange(facts.operands, 0, false);
      add(Form::lookup(table.is_read_in_order()), {0, add_place({.fixed = &table.view()})});
      program_.steps_.emplace_back("lookup");
      program_.cost += 6;
    } else if (node.kind == Node::Kind::sample) {
      add_input({node.subject, 1, true}, {});
      add(Form::sample(node.sampling),
          {arrange(facts.operands, 1, false)[0], 0, add_place({Place::Kind::view, node.subject})});
      program_.steps_.emplace_back("sample");
      program_.cost += 16;
    } else {
      emit_op(facts);
    }
    computed(id);
  }

  void computed(NodeId id) {
    held_ = id;
    facts_[id].is_done = true;
    store_outputs(id);
  }

  void store_outputs(NodeId id) {
    Facts& facts = facts_[id];
    for (const PlaneId plane : std::exchange(facts.outputs, {})) {
      hold(id);
      const int place = place_in(plane, 0, {});
      add(is_fixed(plane) ? Form::store_fixed() : Form::store(), {place});
      --facts.uses;
      if (facts.place < 0 && !is_fixed(plane)) facts.place = place;
    }
  }

  void finish(PlaneId id) {
    const Plane& plane = graph_.planes()[id];
    if (!plane.packing) {
      program_.outputs.push_back(id);
      return store_outputs(plane.values.front());
    }
    const SampleLayout& layout = plane.packing->layout;
    const bool is_grey =
        layout.is_rgb8() && std::count(plane.values.begin(), plane.values.end(), plane.values[0]) == 3;
    if (is_grey) facts_[plane.values[0]].uses -= 2;
    std::array<std::int32_t, 5> places = is_grey ? arrange({plane.values[0]}, 0, false)
                                                 : arrange(plane.values, plane.values.size() - 1, false);
    places[3] =
        add_place({.kind = Place::Kind::target, .index = plane.packing->plane, .step = layout.pixel_bytes()});
    if (plane.packing->base) places[0] = source_place(*plane.packing->base);
    places[4] = add_place({.fixed = &layout});
    add(plane.packing->base ? Form::pack_offset()
        : is_grey           ? Form::pack_grey()
                            : Form::pack(layout.type, layout.channels),
        places);
    program_.steps_.emplace_back(plane.packing->base ? "pack_offset" : is_grey ? "pack_grey" : "pack");
  }

  Program& program_;
  const Graph& graph_;
  const Kept& kept_;
  int depth_;
  std::map<NodeId, Facts> facts_;  ///< In order, so operands come first.
  std::vector<NodeId> unpacked_;
  std::vector<int> free_;
  NodeId held_ = -1;  ///< What the accumulator holds.
};

Program::Program(const Graph& graph, const std::vector<PlaneId>& planes, const Kept& kept) : graph_(graph) {
  size = graph.planes()[planes.front()].size;
  rows_.count = size.height;
  columns_.count = size.width;
  const Compiler compiler(*this, planes, kept);
  cost += static_cast<float>(steps_.size());
  scratch_bytes = slots_offset() + places_.size() * sizeof(Slot);
}

}  // namespace halation
