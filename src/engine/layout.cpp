#include "engine/layout.h"

#include <algorithm>
#include <map>
#include <set>

namespace halation {
namespace {

constexpr int line_floats = 16;
/// Kernels read, and ignore, this far past a buffer.
constexpr std::size_t slack_floats = 16 * block_floats;

Layout::Buffer buffer_at(const Plan& plan, PlaneId plane, int rows, std::size_t start) {
  const Plane& held = plan.graph->planes()[plane];
  const auto floats = [&](int samples) { return (samples * sample_bytes(held.precision) + 3) / 4; };
  const int margin = round_up(floats(plan.reach[plane]), line_floats);
  const int length = std::max(floats(round_up(held.size.width)), floats(held.size.width) + margin);
  // An odd number of cache lines, so that the rows of a column do not compete for one cache set.
  const int stride = (margin + round_up(length, line_floats)) | line_floats;
  return {plane, {nullptr, stride, rows, held.size, held.precision}, start + margin};
}

std::size_t floats_in(const Layout::Buffer& buffer) { return buffer.view.stride * buffer.view.rows; }

std::set<PlaneId> planes_of(const Phase& phase) {
  std::set<PlaneId> planes;
  for (const Phase::Member& member : phase.members) {
    planes.insert(member.stage->outputs.begin(), member.stage->outputs.end());
    for (const Stage::Input& input : member.stage->inputs) planes.insert(input.plane);
  }
  return planes;
}

Layout::Chores chores_of(const Plan& plan, const Stage& stage) {
  Layout::Chores chores;
  for (std::size_t i = 0; i < stage.inputs.size(); ++i) {
    if (plan.whole[stage.inputs[i].plane] && !stage.inputs[i].whole) chores.prefetched_inputs.push_back(i);
  }
  for (const PlaneId output : stage.outputs) {
    if (plan.whole[output]) chores.prefetched_outputs.push_back(output);
    if (plan.reach[output] > 0) chores.margins.emplace_back(output, plan.reach[output]);
  }
  return chores;
}

/// Places whole planes in the first gap that fits.
class WholePlanes {
 public:
  explicit WholePlanes(const Plan& plan) : plan_(plan), last_use_(plan.whole.size()) {
    for (std::size_t i = 0; i < plan.phases.size(); ++i) {
      for (const PlaneId plane : planes_of(plan.phases[i])) last_use_[plane] = i;
    }
  }

  const Layout::Buffer& place(PlaneId plane, std::size_t phase) {
    if (const auto known = placed_.find(plane); known != placed_.end()) return known->second;
    std::erase_if(in_use_, [&](const auto& entry) { return last_use_[entry.second] < phase; });
    const int rows = plan_.graph->planes()[plane].size.height;
    const std::size_t floats = floats_in(buffer_at(plan_, plane, rows, 0));
    std::size_t start = 0;
    for (const auto& [other_start, other] : in_use_) {
      if (start + floats <= other_start) break;
      start = other_start + floats_in(placed_.at(other));
    }
    in_use_[start] = plane;
    end_ = std::max(end_, start + floats);
    return placed_[plane] = buffer_at(plan_, plane, rows, start);
  }

  std::size_t end() const { return end_; }

 private:
  const Plan& plan_;
  std::vector<std::size_t> last_use_;
  std::map<PlaneId, Layout::Buffer> placed_;
  std::map<std::size_t, PlaneId> in_use_;  ///< By start.
  std::size_t end_ = 0;
};

}  // namespace

Layout::Layout(const Plan& plan) {
  WholePlanes whole(plan);
  for (const Phase& phase : plan.phases) {
    PhaseLayout layout{Schedule(plan, phase)};
    std::size_t end = 0;
    for (const Phase::Member& member : phase.members) {
      end = std::max(end, (member.stage->scratch_bytes / (line_floats * sizeof(float)) + 1) * line_floats);
      layout.chores.push_back(chores_of(plan, *member.stage));
    }
    for (const PlaneId plane : planes_of(phase)) {
      if (plan.whole[plane]) {
        layout.buffers.push_back(whole.place(plane, phases.size()));
      } else {
        end += floats_in(
            layout.buffers.emplace_back(buffer_at(plan, plane, layout.schedule.ring_rows[plane], end)));
      }
    }
    thread_floats = std::max(thread_floats, end + slack_floats);
    phases.push_back(std::move(layout));
  }
  whole_floats = whole.end() + slack_floats;
}

}  // namespace halation
