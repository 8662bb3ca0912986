#include "engine/executor.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "engine/layout.h"
#include "image/memory.h"

namespace halation {
namespace {

/// Memory that only grows.
class Arena {
 public:
  float* reserve(std::size_t floats) {
    if (floats > capacity_) {
      memory_.reset();
      capacity_ = 0;
      memory_ = allocate_pixels(floats * sizeof(float));
      capacity_ = floats;
    }
    return static_cast<float*>(memory_.get());
  }

 private:
  std::shared_ptr<void> memory_;
  std::size_t capacity_ = 0;
};

struct Workspace {
  Arena rings;
  std::vector<PlaneView> planes;
  std::vector<double> seconds;  ///< By member of the running phase.
};

int thread_count() {
  const std::size_t allowed = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  return static_cast<int>(std::min<std::size_t>(allowed, tbb::this_task_arena::max_concurrency()));
}

/// Whole planes have left the cache since their last phase, and their rows are too short for the CPU to see
/// the next one coming.
void prefetch_rows(const Stage& stage, const Layout::Chores& chores, std::span<const PlaneView> planes,
                   int y) {
  if (y >= stage.size.height) return;
  for (const std::size_t i : chores.prefetched_inputs) {
    const int last = stage.rows_read(i, y).last;
    for (int row = stage.rows_read(i, y - 1).last + 1; row <= last; ++row)
      planes[stage.inputs[i].plane].prefetch(row);
  }
  for (const PlaneId output : chores.prefetched_outputs) planes[output].prefetch(y);
}

}  // namespace

struct Executor::State {
  bool timed = false;
  std::unique_ptr<Plan> plan;
  std::optional<Layout> layout;
  Arena whole_planes;
  tbb::enumerable_thread_specific<Workspace> workspaces;
  std::map<std::string, double> times;

  void run_band(std::size_t index, std::size_t band, float* whole, StageContext context) {
    const Phase& phase = plan->phases[index];
    const Layout::PhaseLayout& buffers = layout->phases[index];
    Workspace& workspace = workspaces.local();
    float* const own = workspace.rings.reserve(layout->thread_floats);
    workspace.planes.resize(plan->whole.size());
    for (const Layout::Buffer& buffer : buffers.buffers) {
      workspace.planes[buffer.plane] = buffer.view;
      workspace.planes[buffer.plane].data = (plan->whole[buffer.plane] ? whole : own) + buffer.offset;
    }
    context.planes = workspace.planes;
    context.scratch = reinterpret_cast<std::byte*>(own);
    if (timed) workspace.seconds.resize(phase.members.size());

    using Timer = std::chrono::steady_clock;
    Timer::time_point before = timed ? Timer::now() : Timer::time_point();
    for (const Schedule::Step& step : buffers.schedule.bands[band]) {
      const Stage& stage = *phase.members[step.member].stage;
      context.owns_row = step.owned;
      context.owns_next_row = step.owns_next;
      const Layout::Chores& chores = buffers.chores[step.member];
      prefetch_rows(stage, chores, context.planes, step.row + 2);
      stage.run(context, step.row);
      for (const auto& [output, reach] : chores.margins) {
        const int end = std::min(step.row + stage.rows_at_once, stage.size.height);
        for (int y = step.row; y < end; ++y) context.planes[output].repeat_edges(y, reach);
      }
      if (!timed) continue;
      const Timer::time_point now = Timer::now();
      workspace.seconds[step.member] +=
          std::chrono::duration<double>(now - std::exchange(before, now)).count();
    }
  }

  void collect_times(const Phase& phase) {
    for (Workspace& workspace : workspaces) {
      for (std::size_t m = 0; m < workspace.seconds.size(); ++m) {
        times[summarize(*phase.members[m].stage)] += workspace.seconds[m];
      }
      workspace.seconds.clear();
    }
  }
};

Executor::Executor(bool timed) : state_(std::make_unique<State>()) { state_->timed = timed; }
Executor::~Executor() = default;

void Executor::load(std::unique_ptr<Graph> graph) {
  state_->plan = std::make_unique<Plan>(std::move(graph), thread_count());
  state_->layout.emplace(*state_->plan);
}

const Plan* Executor::plan() const { return state_->plan.get(); }
const std::map<std::string, double>& Executor::times() const { return state_->times; }

void Executor::run(std::span<const Frame* const> sources, const Frame& target, Clock clock) {
  State& state = *state_;
  float* const whole = state.whole_planes.reserve(state.layout->whole_floats);
  for (const auto& program : state.plan->programs) program->prepare(clock);

  const StageContext context{.sources = sources, .target = &target};
  // A thread that waits here must not pick up another picture's work, which could re-enter its caller.
  tbb::this_task_arena::isolate([&] {
    for (std::size_t phase = 0; phase < state.plan->phases.size(); ++phase) {
      tbb::parallel_for(
          std::size_t{0}, state.layout->phases[phase].schedule.bands.size(),
          [&](std::size_t band) { state.run_band(phase, band, whole, context); }, tbb::simple_partitioner());
      if (state.timed) state.collect_times(state.plan->phases[phase]);
    }
  });
}

}  // namespace halation
