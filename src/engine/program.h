#pragma once

#include <map>
#include <vector>

#include "engine/graph.h"

namespace halation {

/// Per-pixel work, fused: each instruction runs over a few hundred pixels that stay in the first-level cache.
/// What depends only on the frame, the row or the column is computed once beforehand.
class Program final : public Stage {
 public:
  /// Values that earlier stages keep as planes, to be read instead of computed again.
  using Kept = std::map<std::pair<NodeId, Size>, PlaneId>;

  /// Computes `planes`, which are stored values or packings of one size and depth.
  Program(const Graph& graph, const std::vector<PlaneId>& planes, const Kept& kept);

  RowRange rows_read(std::size_t index, int y) const override;
  void prepare(Clock clock) override;
  void run(const StageContext& context, int y) const override;
  std::string describe() const override;

 private:
  class Compiler;

  /// Where an operand or a result lives.
  struct Slot {
    enum class Kind : std::uint8_t { temporary, uniform, row_value, column_value, plane, source, target };
    Kind kind = Kind::temporary;
    int index = 0;
    int part = 0;  ///< The plane of a source.
    int dx = 0;
    int dy = 0;
    int step = 0;  ///< Bytes from one pixel to the next; 0 where every run starts at the same place.
  };

  struct Instruction {
    Kernel kernel = nullptr;
    std::string_view name;
    int out = 0;
    std::array<int, 4> in{};
    int operands = 0;
    const void* context = nullptr;
    PlaneId sampled = -1;  ///< Its view is the context.
  };

  /// Values taken out of the pixel loop.
  struct Hoisted {
    std::vector<NodeId> nodes;
    int count = 1;
    bool animated = false;
    std::vector<float> results;

    const float* at(int index) const { return &results[std::size_t(index) * round_up(count)]; }
  };

  const void* address(const Slot& slot, const StageContext& context, int y) const;
  std::size_t temporary_bytes(int count) const { return sizeof(float) * count * run_length_; }

  const Graph& graph_;
  std::vector<Slot> slots_;
  std::vector<Instruction> instructions_;
  std::vector<RowRange> row_offsets_;  ///< Beside `inputs`.
  Hoisted uniforms_;
  Hoisted rows_;
  Hoisted columns_;
  int temporaries_ = 0;
  int run_length_ = 0;
};

}  // namespace halation
