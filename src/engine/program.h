#pragma once

#include <map>
#include <vector>

#include "engine/graph.h"

namespace halation {

/// Per-pixel work, fused into one list of instructions for the machine. What depends only on the frame, the
/// row or the column is computed once beforehand.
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

  /// Whether all it does is unpack one channel.
  bool is_bare() const { return steps_ == std::vector<std::string_view>{"unpack"}; }

 private:
  class Compiler;

  /// How to fill one of the machine's slots for a row.
  struct Place {
    enum class Kind : std::uint8_t {
      fixed,
      temporary,
      uniform,
      row_value,
      column_value,
      row,
      view,
      source,
      target
    };
    Kind kind = Kind::fixed;
    int index = 0;
    int part = 0;  ///< The plane of a source.
    int dx = 0;
    RowChoice row;
    int step = 0;
    const void* fixed = nullptr;
  };

  /// Values taken out of the pixel loop.
  struct Hoisted {
    std::vector<NodeId> nodes;
    int count = 1;
    bool animated = false;
    std::vector<float> results;

    const float* at(int index) const { return &results[std::size_t(index) * round_up(count)]; }
  };

  /// Room for the end of a frame's row, with all that the machine may touch past it.
  static constexpr std::size_t end_bytes = 3 * block_floats * 4 * sizeof(float);

  Slot locate(const Place& place, const StageContext& context, int y) const;
  bool may_overrun(const Place& place, const StageContext& context, int y) const;
  std::size_t ends_offset() const { return temporaries_ * block_floats * sizeof(float); }
  std::size_t slots_offset() const { return ends_offset() + frame_places_.size() * end_bytes; }

  const Graph& graph_;
  std::vector<Place> places_;
  std::vector<int> frame_places_;  ///< Those of sources and targets.
  std::vector<Instruction> code_;
  std::vector<std::string_view> steps_;
  std::vector<std::vector<RowChoice>> rows_chosen_;  ///< Beside `inputs`.
  Hoisted uniforms_;
  Hoisted rows_;
  Hoisted columns_;
  std::size_t temporaries_ = 0;
};

}  // namespace halation
