#include "engine/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "base/text.h"
#include "engine/program.h"

namespace halation {
namespace {

/// Work that several phases need is computed again in each up to this cost, and kept whole above it.
constexpr float cheaper_than_memory = 16;

/// A stage, or the program of one plane, while the plan takes shape.
struct Unit {
  Stage* stage = nullptr;
  std::unique_ptr<Program> program;
  PlaneId plane = 0;
  int depth = 0;
  bool is_target = false;
  bool whole = false;
  bool follows_whole = false;
  int widest_read = 0;  ///< The most rows that a reader spans, less one.
  int earliest_phase = 0;
  float streamed_cost = 0;  ///< Its own and that of all it streams from.
  std::set<int> phases;
};

class Planner {
 public:
  Planner(const Graph& graph, int threads) : graph_(graph) {
    // Only planes that are needed anyway may stand in for a computation, so find those first.
    collect();
    for (const Unit& unit : units_) {
      const Plane& plane = graph.planes()[unit.plane];
      if (unit.program && !unit.is_target && plane.precision == Precision::floats)
        kept_[{plane.values.front(), plane.size}] = unit.plane;
    }
    collect();
    keep_widely_read_planes(threads);
    do {
      assign_phases();
    } while (keep_shared_work());
  }

  void fill(Plan& plan) {
    plan.phases.resize(last_phase_ + 1);
    plan.whole.resize(graph_.planes().size());
    plan.reach.resize(graph_.planes().size());
    for (const std::vector<const Unit*>& group : groups()) {
      const Unit& unit = *group.front();
      Stage* stage = unit.stage;
      if (unit.program) {
        std::vector<PlaneId> planes;
        planes.reserve(group.size());
        for (const Unit* member : group) planes.push_back(member->plane);
        stage = plan.programs.emplace_back(std::make_unique<Program>(graph_, planes, kept_)).get();
      }
      const bool is_sink = unit.whole || std::any_of(group.begin(), group.end(),
                                                     [](const Unit* member) { return member->is_target; });
      for (const int phase : unit.phases) plan.phases[phase].members.push_back({stage, is_sink});
      for (const PlaneId output : stage->outputs) plan.whole[output] = unit.whole;
      for (const Stage::Input& input : stage->inputs) {
        plan.reach[input.plane] = std::max(plan.reach[input.plane], input.reach);
      }
    }
    share_strides(plan);
  }

 private:
  /// Gives the whole planes of one size the same margins, so that a kernel can address them with one index.
  void share_strides(Plan& plan) const {
    std::map<Size, int> widest;
    for (const bool applying : {false, true}) {
      for (std::size_t id = 0; id < plan.whole.size(); ++id) {
        if (!plan.whole[id]) continue;
        int& reach = widest[graph_.planes()[id].size];
        (applying ? plan.reach[id] : reach) = std::max(reach, plan.reach[id]);
      }
    }
  }

  Unit& producer(const Stage::Input& input) { return units_[producers_[input.plane]]; }

  /// Gathers the units that the target depends on, producers first.
  void collect() {
    const std::vector<Plane>& planes = graph_.planes();
    std::vector<PlaneId> pending;
    for (PlaneId id = 0; id < std::ssize(planes); ++id) {
      if (planes[id].packing) pending.push_back(id);
    }
    units_.clear();
    for (std::set<PlaneId> seen; !pending.empty();) {
      Stage* const stage = graph_.producer(pending.back());
      const PlaneId id = stage != nullptr ? stage->outputs.front() : pending.back();
      pending.pop_back();
      if (!seen.insert(id).second) continue;
      Unit unit{.stage = stage,
                .plane = id,
                .depth = planes[id].depth,
                .is_target = planes[id].packing.has_value()};
      if (stage == nullptr) {
        unit.program = std::make_unique<Program>(graph_, std::vector{id}, kept_);
        unit.stage = unit.program.get();
      }
      for (const Stage::Input& input : unit.stage->inputs) pending.push_back(input.plane);
      units_.push_back(std::move(unit));
    }
    std::sort(units_.begin(), units_.end(), [](const Unit& a, const Unit& b) {
      return std::tie(a.depth, a.plane) < std::tie(b.depth, b.plane);
    });
    producers_.assign(planes.size(), 0);
    for (std::size_t i = 0; i < units_.size(); ++i) {
      for (const PlaneId output : units_[i].stage->outputs) producers_[output] = i;
    }
  }

  /// Every band computes its neighbours' rows again, so streaming stops paying when a stage reads many.
  void keep_widely_read_planes(int threads) {
    std::int64_t largest = 0;
    for (const Unit& unit : units_) largest = std::max(largest, unit.stage->size.pixels());
    for (Unit& unit : units_) {
      const Stage& stage = *unit.stage;
      unit.whole |= stage.serial || stage.rows_at_once > 1;
      for (std::size_t i = 0; i < stage.inputs.size(); ++i) {
        const Size size = graph_.planes()[stage.inputs[i].plane].size;
        const RowRange rows = stage.rows_read(i, stage.size.height / 2);
        const int share = size.pixels() * 8 <= largest ? std::clamp(8 * threads, 16, 64) : 8;
        Unit& source = producer(stage.inputs[i]);
        source.whole |= stage.inputs[i].whole || (rows.last - rows.first) * share > size.height;
        source.widest_read = std::max(source.widest_read, rows.last - rows.first);
        // Coarse levels finish in a phase of their own, so that they and the fine ones each have the cache.
        const bool is_enlarged = size.pixels() * 8 <= largest && stage.size.pixels() * 8 > largest;
        source.whole |= is_enlarged && source.follows_whole;
        unit.follows_whole |= source.whole || source.follows_whole;
      }
    }
  }

  void assign_phases() {
    for (Unit& unit : units_) {
      unit.phases.clear();
      unit.streamed_cost = unit.stage->cost;
      for (const Stage::Input& input : unit.stage->inputs) {
        const Unit& source = producer(input);
        unit.earliest_phase = std::max(unit.earliest_phase, source.earliest_phase + (source.whole ? 1 : 0));
        const float area = float(source.stage->size.pixels()) / float(unit.stage->size.pixels());
        if (!source.whole) unit.streamed_cost += source.streamed_cost * area;
      }
      last_phase_ = std::max(last_phase_, unit.earliest_phase);
    }
    for (auto unit = units_.rbegin(); unit != units_.rend(); ++unit) {
      if (unit->whole || unit->is_target) unit->phases = {unit->whole ? unit->earliest_phase : last_phase_};
      for (const Stage::Input& input : unit->stage->inputs) {
        Unit& source = producer(input);
        if (!source.whole) source.phases.insert(unit->phases.begin(), unit->phases.end());
      }
    }
  }

  /// Keeps the latest costly planes that several phases need. Returns whether there were any.
  bool keep_shared_work() {
    int depth = -1;
    for (auto unit = units_.rbegin(); unit != units_.rend() && unit->depth >= depth; ++unit) {
      if (unit->phases.size() < 2 || unit->streamed_cost <= cheaper_than_memory) continue;
      unit->whole = true;
      depth = unit->depth;
    }
    return depth >= 0;
  }

  /// Planes computed at the same point share a program, and with it their common work.
  std::vector<std::vector<const Unit*>> groups() const {
    std::vector<std::vector<const Unit*>> groups;
    std::map<std::tuple<int, Size, bool, std::set<int>, int>, std::size_t> open;
    for (const Unit& unit : units_) {
      // Bare unpackings gain little from each other, so they join only if that lengthens no ring.
      const bool is_bare = unit.program && unit.program->is_bare();
      const std::tuple key = {unit.depth, unit.stage->size, unit.whole, unit.phases,
                              is_bare ? unit.widest_read : -1};
      const std::size_t index =
          unit.program ? open.try_emplace(key, groups.size()).first->second : groups.size();
      if (index == groups.size()) groups.emplace_back();
      groups[index].push_back(&unit);
    }
    return groups;
  }

  const Graph& graph_;
  Program::Kept kept_;
  std::vector<Unit> units_;
  std::vector<std::size_t> producers_;  ///< By PlaneId.
  int last_phase_ = 0;
};

}  // namespace

Plan::Plan(std::unique_ptr<Graph> lowered, int thread_count)
    : graph(std::move(lowered)), threads(thread_count) {
  Planner(*graph, threads).fill(*this);
}

std::string summarize(const Stage& stage) {
  return fmt::format("{}x{} {}{}", stage.size.width, stage.size.height,
                     stage.precision == Precision::fixed ? "16-bit " : "", stage.describe());
}

std::string Plan::describe() const {
  const auto name = [&](PlaneId plane) { return fmt::format("{}{}", whole[plane] ? 'W' : 'r', plane); };
  std::string text = "Planes r stream through rings of rows; planes W are kept whole.\n";
  for (std::size_t i = 0; i < phases.size(); ++i) {
    text += fmt::format("phase {}\n", i + 1);
    for (const auto& [stage, is_sink] : phases[i].members) {
      std::vector<std::string> read;
      std::vector<std::string> written;
      for (const Stage::Input& input : stage->inputs) read.push_back(name(input.plane));
      for (const PlaneId output : stage->outputs) written.push_back(name(output));
      if (is_sink && i + 1 == phases.size()) written.emplace_back("output");
      text += fmt::format("  {} <- {}: {}\n", join(written, " "), read.empty() ? "input" : join(read, " "),
                          summarize(*stage));
    }
  }
  return text;
}

}  // namespace halation
