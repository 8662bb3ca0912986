#pragma once

#include <utility>
#include <vector>

#include "engine/schedule.h"

namespace halation {

/// Where a plan's planes lie in memory. Whole planes share one block, and reuse the room of those no longer
/// needed. Each thread has a block of its own, with the stages' scratch first and then the rings.
struct Layout {
  struct Buffer {
    PlaneId plane = 0;
    PlaneView view;          ///< Without its address.
    std::size_t offset = 0;  ///< Of the first pixel, in floats.
  };

  /// What the executor does around each row of a stage.
  struct Chores {
    std::vector<std::size_t> prefetched_inputs;  ///< Whole planes that the stage reads in order.
    std::vector<PlaneId> prefetched_outputs;
    std::vector<std::pair<PlaneId, int>> margins;  ///< Outputs that repeat their edges, and how far.
  };

  struct PhaseLayout {
    Schedule schedule;
    std::vector<Buffer> buffers;
    std::vector<Chores> chores;  ///< By member.
  };

  explicit Layout(const Plan& plan);

  std::vector<PhaseLayout> phases;
  std::size_t whole_floats = 0;
  std::size_t thread_floats = 0;
};

}  // namespace halation
