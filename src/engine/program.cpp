#include "engine/program.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/tabulate.h"

namespace halation {

RowRange Program::rows_read(std::size_t index, int y) const {
  return {y + row_offsets_[index].first, y + row_offsets_[index].last};
}

void Program::prepare(Clock clock) {
  for (Hoisted* hoisted : {&uniforms_, &rows_, &columns_}) {
    if (hoisted->nodes.empty() || (!hoisted->animated && !hoisted->results.empty())) continue;
    hoisted->results = tabulate(graph_, hoisted->nodes, hoisted->count, clock);
  }
}

const void* Program::address(const Slot& slot, const StageContext& context, int y) const {
  switch (slot.kind) {
    case Slot::Kind::temporary:
      return context.scratch + temporary_bytes(slot.index);
    case Slot::Kind::uniform:
      return uniforms_.at(slot.index);
    case Slot::Kind::row_value:
      return rows_.at(slot.index) + y;
    case Slot::Kind::column_value:
      return columns_.at(slot.index);
    case Slot::Kind::plane:
      return context.planes[slot.index].row(y + slot.dy) + slot.dx;
    case Slot::Kind::source:
      return context.sources[slot.index]->row(y, slot.part);
    case Slot::Kind::target:
      return context.owns_row ? context.target->row(y, slot.index) : nullptr;
  }
  return nullptr;
}

void Program::run(const StageContext& context, int y) const {
  auto* const starts = reinterpret_cast<const std::byte**>(context.scratch + temporary_bytes(temporaries_));
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    starts[i] = static_cast<const std::byte*>(address(slots_[i], context, y));
  }
  const Slot* const slots = slots_.data();
  for (int x = 0; x < size.width; x += run_length_) {
    Call call{.count = std::min(run_length_, size.width - x), .remaining = size.width - x};
    for (const Instruction& instruction : instructions_) {
      if (starts[instruction.out] == nullptr) continue;
      call.out = const_cast<std::byte*>(starts[instruction.out]) + x * slots[instruction.out].step;
      for (int i = 0; i < instruction.operands; ++i) {
        call.in[i] = starts[instruction.in[i]] + x * slots[instruction.in[i]].step;
      }
      call.context = instruction.sampled < 0 ? instruction.context : &context.planes[instruction.sampled];
      instruction.kernel(call);
    }
  }
}

std::string Program::describe() const {
  constexpr std::size_t listed = 64;
  std::string text = fmt::format("{} per-pixel steps:", instructions_.size());
  for (std::size_t i = 0; i < std::min(listed, instructions_.size()); ++i) {
    text += fmt::format(" {}", instructions_[i].name);
  }
  return instructions_.size() > listed ? text + " ..." : text;
}

}  // namespace halation
