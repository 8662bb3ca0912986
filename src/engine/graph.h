#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "engine/axis_map.h"
#include "engine/stage.h"
#include "engine/table.h"
#include "engine/value.h"
#include "kernels/machine.h"

namespace halation {

/// What a value depends on, as bits.
enum Varies : std::uint8_t { with_frame = 1, with_x = 2, with_y = 4, with_pixel = with_x | with_y };

struct Node {
  enum class Kind : std::uint8_t {
    constant,
    x,
    y,
    time,
    frame,
    row_weight,
    op,
    lookup,
    unpack,
    read,
    sample
  };

  Kind kind = Kind::constant;
  Op op = Op::copy;
  Sampling sampling = Sampling::nearest;
  std::array<NodeId, 3> in = {-1, -1, -1};
  /// The bits of a constant, or the index of a table, a channel or a plane.
  std::int32_t subject = 0;
  int dx = 0;
  int dy = 0;
  int map = -1;  ///< The index of the AxisMap whose tap `dy` this reads or weighs.

  // These follow from the rest.
  std::uint8_t varies = 0;
  int depth = 0;  ///< The most stages between this node and a source.

  bool is_plain_read() const { return kind == Kind::read && dx == 0 && dy == 0 && map < 0; }
  bool is_per_pixel() const { return (varies & with_pixel) == with_pixel; }
  auto operator<=>(const Node&) const = default;
};

/// One channel of one of the frames that a plan reads.
struct SourceChannel {
  int source = 0;
  int plane = 0;
  SampleLayout layout;
};

/// A grid of pixels: a stored value, the output of a stage, or a plane of the target frame.
struct Plane {
  struct Packing {
    int plane = 0;
    SampleLayout layout;
    /// With this, there is one value, which is added to each channel of that 8-bit RGB source.
    std::optional<SourceChannel> base;
  };

  Size size;
  Precision precision = Precision::floats;
  int depth = 0;
  std::vector<NodeId> values;  ///< Empty for the output of a stage.
  std::optional<Packing> packing;
  Stage* stage = nullptr;
};

/// Everything that a frame needs computed, as nodes lower it. Values are formulas at "this pixel"; reading
/// any other pixel goes through a plane. Whatever the target does not depend on is never run.
class Graph {
 public:
  static constexpr std::size_t max_nodes = 200'000;
  static constexpr std::size_t max_planes = 20'000;

  /// `clock` is that of the frame being planned for.
  explicit Graph(Clock clock) : clock_(clock) {}
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  /// The pixel's centre, in pixels.
  Value x() { return add({.kind = Node::Kind::x, .varies = with_x}); }
  Value y() { return add({.kind = Node::Kind::y, .varies = with_y}); }
  Value time() { return add({.kind = Node::Kind::time, .varies = with_frame}); }
  Value frame() { return add({.kind = Node::Kind::frame, .varies = with_frame}); }
  Value unpack(const SourceChannel& channel);
  /// The bare node; apply() simplifies first.
  Value operation(Op op, const std::array<Value, 3>& operands);
  Value look_up(const Table& table, Value index);

  /// Notes that a value lies in 0..1, and comes from so few bits that fixed point loses nothing of it.
  Value mark_coarse(Value value);
  bool is_coarse(NodeId id) const { return coarse_.contains(id); }

  PlaneId store(Value value, Size size, Precision precision = Precision::floats);
  /// Returns the first of the stage's `count` consecutive outputs.
  PlaneId add_stage(std::unique_ptr<Stage> stage, int count = 1);
  /// The plane's pixel at a whole offset from this one, clamped. For use at the plane's own size.
  Value read(PlaneId plane, int dx = 0, int dy = 0);
  /// The plane filtered down its columns, as part of the per-pixel work. The map's taps must never move
  /// upward.
  Value read_filtered(PlaneId plane, const AxisMap& map);
  Value sample(PlaneId plane, Value x, Value y, Sampling sampling);
  void pack(Size size, const Plane::Packing& packing, const std::vector<Value>& channels);

  /// Makes a stage that writes the target itself.
  void pack(std::unique_ptr<Stage> stage) { planes_[add_stage(std::move(stage))].packing = Plane::Packing(); }

  /// The present number of a value that is the same at every pixel, for choices that shape the plan. The plan
  /// then holds only while the value keeps that number.
  float settle(Value value);
  bool holds_at(Clock clock) const;
  Clock clock() const { return clock_; }

  std::uint8_t varies(Value value) const { return value.is_constant() ? 0 : nodes_[value.node()].varies; }
  NodeId node_of(Value value);
  Value value(NodeId id);
  const Node& node(NodeId id) const { return nodes_[id]; }
  const std::vector<Plane>& planes() const { return planes_; }

  bool reads_fixed(NodeId id) const {
    return nodes_[id].kind == Node::Kind::read && planes_[nodes_[id].subject].precision == Precision::fixed;
  }
  /// The stage whose output a plane is, if any.
  Stage* producer(PlaneId plane) const { return planes_[plane].stage; }
  const SourceChannel& channel(const Node& unpack) const { return channels_[unpack.subject]; }
  const AxisMap* row_map(const Node& node) const { return node.map < 0 ? nullptr : &row_maps_[node.map]; }
  const Table& table(const Node& lookup) const { return tables_[lookup.subject]; }

 private:
  Value add(Node node);
  PlaneId add(Plane plane);
  /// The source and the value, if the channels are those of an 8-bit RGB source plus one value.
  std::optional<std::pair<SourceChannel, NodeId>> common_offset(const std::vector<Value>& channels) const;

  Clock clock_;
  std::vector<Node> nodes_;  ///< Operands come before their users.
  std::map<Node, NodeId> known_nodes_;
  std::vector<Plane> planes_;
  std::map<std::tuple<NodeId, Size, Precision>, PlaneId> stored_;
  std::set<NodeId> coarse_;
  std::vector<std::unique_ptr<Stage>> stages_;
  std::vector<SourceChannel> channels_;
  std::vector<Table> tables_;
  std::deque<AxisMap> row_maps_;  ///< Stages point into it while it grows.
  std::map<NodeId, float> settled_;
};

}  // namespace halation
