#pragma once

#include <vector>

#include "engine/plan.h"

namespace halation {

/// The order in which a phase's rows are computed, worked out once by a dry run. Each band pulls rows through
/// the stages just before they are read, which keeps the rings short.
struct Schedule {
  struct Step {
    int row = 0;
    std::uint16_t member = 0;
    bool owned = false;
    bool owns_next = false;
  };

  Schedule(const Plan& plan, const Phase& phase);

  std::vector<std::vector<Step>> bands;
  /// By PlaneId: the rows that its ring holds, or 0 for a plane that the phase does not stream.
  std::vector<int> ring_rows;
};

}  // namespace halation
