#include "engine/program.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cstring>

#include "engine/tabulate.h"

namespace halation {
namespace {

/// The pixels that the machine touches past its last block.
constexpr int overrun = 16;

}  // namespace

RowRange Program::rows_read(std::size_t index, int y) const {
  RowRange rows = {INT_MAX, INT_MIN};
  for (const RowChoice& choice : rows_chosen_[index]) {
    const int row = choice.of(y);
    rows = {std::min(rows.first, row), std::max(rows.last, row)};
  }
  return rows;
}

void Program::prepare(Clock clock) {
  for (Hoisted* hoisted : {&uniforms_, &rows_, &columns_}) {
    if (hoisted->nodes.empty() || (!hoisted->animated && !hoisted->results.empty())) continue;
    hoisted->results = tabulate(graph_, hoisted->nodes, hoisted->count, clock);
  }
}

Slot Program::locate(const Place& place, const StageContext& context, int y) const {
  switch (place.kind) {
    case Place::Kind::fixed:
      return {place.fixed};
    case Place::Kind::temporary:
      return {context.scratch + place.index * block_floats * sizeof(float)};
    case Place::Kind::uniform:
      return {uniforms_.at(place.index)};
    case Place::Kind::row_value:
      return {rows_.at(place.index) + y};
    case Place::Kind::column_value:
      return {columns_.at(place.index), sizeof(float)};
    case Place::Kind::row:
      return {reinterpret_cast<std::byte*>(context.planes[place.index].row(place.row.of(y))) +
                  place.dx * place.step,
              place.step};
    case Place::Kind::view:
      return {&context.planes[place.index]};
    case Place::Kind::source:
      return {context.sources[place.index]->row(y, place.part), place.step};
    case Place::Kind::target:
      break;
  }
  return context.owns_row ? Slot{context.target->row(y, place.index), place.step}
                          : Slot{context.scratch + ends_offset()};
}

/// Whether the machine may run on past row y of a frame: into a next row that is there to read, or that this
/// band will write later.
bool Program::may_overrun(const Place& place, const StageContext& context, int y) const {
  if (size.width < block_floats + overrun) return false;
  if (place.kind == Place::Kind::source)
    return y + 1 < size.height && context.sources[place.index]->planes[place.part].stride > 0;
  return context.owns_next_row && context.target->planes[place.index].stride == size.width * place.step;
}

void Program::run(const StageContext& context, int y) const {
  auto* const slots = reinterpret_cast<Slot*>(context.scratch + slots_offset());
  for (std::size_t i = 0; i < places_.size(); ++i) slots[i] = locate(places_[i], context, y);
  if (std::ranges::all_of(frame_places_, [&](int i) { return may_overrun(places_[i], context, y); }))
    return execute(code_, slots, 0, size.width);

  // The end of the row goes through a copy.
  const int safe = std::max(size.width - overrun, 0) / block_floats * block_floats;
  execute(code_, slots, 0, safe);
  const auto end_copy = [&](std::size_t i) { return context.scratch + ends_offset() + i * end_bytes; };
  for (std::size_t i = 0; i < frame_places_.size(); ++i) {
    Slot& slot = slots[frame_places_[i]];
    if (places_[frame_places_[i]].kind == Place::Kind::source) {
      std::memcpy(end_copy(i), static_cast<const std::byte*>(slot.at) + safe * slot.step,
                  (size.width - safe) * slot.step);
    }
    slot.at = end_copy(i);
  }
  for (std::size_t i = 0; i < places_.size(); ++i) {
    const bool is_frame = places_[i].kind >= Place::Kind::source;
    if (!is_frame) slots[i].at = static_cast<const std::byte*>(slots[i].at) + safe * slots[i].step;
  }
  execute(code_, slots, 0, size.width - safe);
  for (std::size_t i = 0; i < frame_places_.size() && context.owns_row; ++i) {
    const Place& place = places_[frame_places_[i]];
    if (place.kind != Place::Kind::target) continue;
    std::memcpy(context.target->row(y, place.index) + safe * place.step, end_copy(i),
                std::size_t(size.width - safe) * place.step);
  }
}

std::string Program::describe() const {
  constexpr std::size_t listed = 64;
  std::string text = fmt::format("{} per-pixel steps:", steps_.size());
  for (std::size_t i = 0; i < std::min(listed, steps_.size()); ++i) text += fmt::format(" {}", steps_[i]);
  return steps_.size() > listed ? text + " ..." : text;
}

}  // namespace halation
