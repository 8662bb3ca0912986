#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "engine/axis_map.h"
#include "image/frame.h"
#include "kernels/plane_view.h"

namespace halation {

using PlaneId = std::int32_t;

/// What changes from one frame to the next, apart from pixels.
struct Clock {
  float frame = 0;
  float time = 0;
};

struct RowRange {
  int first = 0;
  int last = 0;  ///< Included.
};

/// Which row of a plane a pixel's own row stands for.
struct RowChoice {
  int dy = 0;
  const AxisMap* map = nullptr;

  int of(int y) const { return (map != nullptr ? map->first_of(y) : y) + dy; }
  bool operator==(const RowChoice&) const = default;
};

/// One thread's view of a running plan.
struct StageContext {
  std::span<const PlaneView> planes;  ///< By PlaneId.
  std::span<const Frame* const> sources;
  const Frame* target = nullptr;
  /// The stage's own Stage::scratch_bytes, aligned for vectors. Nothing in it survives a call.
  std::byte* scratch = nullptr;
  /// False for a row beside the band, computed only as a neighbour: another band writes it to the target.
  bool owns_row = true;
  /// Whether this band goes on to write the next row too.
  bool owns_next_row = false;
};

/// A step that computes planes row by row. It declares what it reads; the plan owns the buffers.
class Stage {
 public:
  struct Input {
    PlaneId plane = 0;
    int reach = 0;       ///< Pixels read beyond either side, where rows repeat their edge.
    bool whole = false;  ///< Any row may be read at any time.
  };

  virtual ~Stage() = default;

  /// The rows of inputs[index] that row y reads, before clamping. Neither end may fall as y grows.
  virtual RowRange rows_read(std::size_t /*index*/, int y) const { return {y, y}; }
  /// Called before each frame.
  virtual void prepare(Clock /*clock*/) {}
  /// Computes row y of every output, and garbage to the end of its last block.
  virtual void run(const StageContext& context, int y) const = 0;
  virtual std::string describe() const = 0;
  /// Whether `other`, given the same inputs and size, computes the same.
  virtual bool does_the_same(const Stage& /*other*/) const { return false; }

  /// The filter that the stage applies along this axis, if that is all it does.
  virtual const AxisMap* filter(Axis /*axis*/) const { return nullptr; }

  /// Adds an input, or widens the one that has its plane. Returns its index.
  std::size_t add_input(const Input& input) {
    auto known = std::ranges::find(inputs, input.plane, &Input::plane);
    if (known == inputs.end()) known = inputs.insert(known, input);
    *known = {input.plane, std::max(known->reach, input.reach), known->whole || input.whole};
    return known - inputs.begin();
  }

  Size size;
  std::vector<Input> inputs;
  std::vector<PlaneId> outputs;
  Precision precision = Precision::floats;  ///< Of the outputs.
  std::size_t scratch_bytes = 0;
  /// Roughly the vector operations for each pixel.
  float cost = 1;
  /// Rows run in order on one thread, and may read the stage's own earlier rows.
  bool serial = false;
  /// With more than 1, run() is called for multiples of it, and computes that many rows. The inputs are
  /// whole.
  int rows_at_once = 1;
};

}  // namespace halation
