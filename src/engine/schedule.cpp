#include "engine/schedule.h"

#include <algorithm>
#include <climits>

namespace halation {
namespace {

double row_work(const Stage& stage) { return double(stage.size.width) * stage.cost; }

double work_of(const Phase& phase) {
  double work = 0;
  for (const Phase::Member& member : phase.members)
    work += row_work(*member.stage) * member.stage->size.height;
  return work;
}

int band_count(const Phase& phase, int threads) {
  int tallest = 1;
  for (const auto& [stage, is_sink] : phase.members) {
    if (stage->serial) return 1;
    tallest = std::max(tallest, stage->size.height);
  }
  // Waking a thread takes about as long as this much work.
  constexpr double least_work = 50'000;
  // Spare bands even out the threads' loads, as long as they stay tall beside their overlaps.
  const int wanted = threads == 1 ? 1 : threads * std::clamp(tallest / (threads * 256), 1, 4);
  return std::max(
      1, static_cast<int>(std::min<double>(std::min(wanted, tallest / 16), work_of(phase) / least_work)));
}

class DryRun {
 public:
  DryRun(const Plan& plan, const Phase& phase, std::vector<int>& ring_rows)
      : members_(phase.members),
        planes_(plan.graph->planes()),
        producers_(planes_.size(), -1),
        ring_rows_(ring_rows) {
    for (int m = 0; m < std::ssize(members_); ++m) {
      for (const PlaneId output : members_[m].stage->outputs) {
        if (plan.whole[output]) continue;
        producers_[output] = m;
        ring_rows_[output] = 1;
      }
    }
  }

  std::vector<Schedule::Step> band(int index, int count) {
    steps_.clear();
    owned_.assign(members_.size(), {0, -1});
    next_.assign(members_.size(), INT_MAX);
    std::vector<int> sinks;
    int tallest = 0;
    for (int m = static_cast<int>(members_.size()) - 1; m >= 0; --m) {
      const int height = members_[m].stage->size.height;
      if (members_[m].is_sink) owned_[m] = {height * index / count, height * (index + 1) / count - 1};
      if (rows_owned(m) > 0) {
        sinks.insert(sinks.begin(), m);
        next_[m] = std::min(next_[m], owned_[m].first);
        tallest = std::max(tallest, rows_owned(m));
      }
      if (next_[m] == INT_MAX) continue;
      for_sources(m, next_[m], [&](int source, PlaneId, RowRange rows) {
        next_[source] = std::min(next_[source], rows.first);
      });
    }
    // Sinks of different heights advance in step.
    for (int tick = 1; tick <= tallest; ++tick) {
      for (const int m : sinks) {
        if (const int done = rows_owned(m) * tick / tallest; done > 0) pull(m, owned_[m].first + done - 1);
      }
    }
    return steps_;
  }

 private:
  int rows_owned(int m) const { return owned_[m].last - owned_[m].first + 1; }

  template <class Visit>
  void for_sources(int m, int y, const Visit& visit) const {
    const Stage& stage = *members_[m].stage;
    for (std::size_t i = 0; i < stage.inputs.size(); ++i) {
      const PlaneId plane = stage.inputs[i].plane;
      if (producers_[plane] < 0) continue;
      const RowRange rows = stage.rows_read(i, y);
      const int last = planes_[plane].size.height - 1;
      visit(producers_[plane], plane,
            RowRange{std::clamp(rows.first, 0, last), std::clamp(rows.last, 0, last)});
    }
  }

  /// Brings a member up to row `last`.
  void pull(int m, int last) {
    for (; next_[m] <= last; ++next_[m]) {
      const int y = next_[m];
      if (y % members_[m].stage->rows_at_once != 0) continue;
      for_sources(m, y, [&](int source, PlaneId, RowRange rows) { pull(source, rows.last); });
      for_sources(m, y, [&](int source, PlaneId plane, RowRange rows) {
        ring_rows_[plane] = std::max(ring_rows_[plane], next_[source] - rows.first);
      });
      const bool owned = y >= owned_[m].first && y <= owned_[m].last;
      steps_.push_back({y, static_cast<std::uint16_t>(m), owned, owned && y < owned_[m].last});
    }
  }

  const std::vector<Phase::Member>& members_;
  const std::vector<Plane>& planes_;
  std::vector<int> producers_;  ///< By PlaneId: the member that streams it, or -1.
  std::vector<int>& ring_rows_;
  std::vector<RowRange> owned_;
  std::vector<int> next_;
  std::vector<Schedule::Step> steps_;
};

}  // namespace

Schedule::Schedule(const Plan& plan, const Phase& phase) : ring_rows(plan.whole.size()) {
  DryRun dry_run(plan, phase, ring_rows);
  const auto divide = [&](int count) {
    bands.clear();
    for (int index = 0; index < count; ++index) bands.push_back(dry_run.band(index, count));
  };
  divide(band_count(phase, plan.threads));
  double done = 0;
  for (const std::vector<Step>& band : bands) {
    for (const Step step : band) {
      const Stage& stage = *phase.members[step.member].stage;
      done += row_work(stage) * std::min(stage.rows_at_once, stage.size.height - step.row);
    }
  }
  constexpr double worst_overlap = 1.04;
  if (std::ssize(bands) > plan.threads && done > work_of(phase) * worst_overlap) divide(plan.threads);
}

}  // namespace halation
