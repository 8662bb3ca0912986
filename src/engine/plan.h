#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/graph.h"

namespace halation {

/// Stages that stream together. Phases run one after another; within one, bands of rows run in parallel.
struct Phase {
  struct Member {
    Stage* stage = nullptr;
    /// Its result outlives the phase: a whole plane or the target. Each row is then some band's duty.
    bool is_sink = false;
  };

  std::vector<Member> members;  ///< Producers first.
};

/// A graph arranged for running: dead work dropped, per-pixel work fused into programs, and each plane either
/// streamed through a ring of rows or kept whole. Nothing decided here changes a pixel.
struct Plan {
  Plan(std::unique_ptr<Graph> lowered, int thread_count);
  std::string describe() const;

  std::unique_ptr<Graph> graph;
  int threads;
  std::vector<std::unique_ptr<Stage>> programs;
  std::vector<Phase> phases;
  // By PlaneId.
  std::vector<bool> whole;
  std::vector<int> reach;
};

/// A stage in one line: its planes, size and work.
std::string summarize(const Stage& stage);

}  // namespace halation
