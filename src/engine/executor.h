#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>

#include "engine/plan.h"

namespace halation {

/// Runs plans on oneTBB's threads. It owns every buffer and keeps them from one frame, and one plan, to the
/// next.
class Executor {
 public:
  /// With `timed`, it measures every stage.
  explicit Executor(bool timed = false);
  ~Executor();

  /// Plans the graph, for as many threads as the caller may use.
  void load(std::unique_ptr<Graph> graph);
  /// The loaded plan, if any.
  const Plan* plan() const;
  /// The frames have the sizes and formats that the plan's graph was made for.
  void run(std::span<const Frame* const> sources, const Frame& target, Clock clock);
  /// Seconds so far by stage summary, over all threads.
  const std::map<std::string, double>& times() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace halation
