#include "preset/session.h"

#include <fmt/core.h>

#include <cmath>

#include "engine/tabulate.h"

namespace halation {
namespace {

/// Allows for sides that were rounded when the pass was scaled.
bool same_aspect(Size a, Size b) {
  const double mismatch = std::abs(double(a.width) * b.height - double(b.width) * a.height);
  return mismatch <=
         0.01 * a.width * b.height + (std::max(a.width, b.width) + std::max(a.height, b.height)) / 2.0;
}

}  // namespace

void RangeCheck::enforce(Clock clock) const {
  const bool is_fixed = value.is_constant();
  const float number = is_fixed ? value.constant() : value_at(*value.graph(), value.node(), clock);
  if (number >= float(parameter->min) && number <= float(parameter->max)) return;
  setting->fail(fmt::format("{}{} is out of range. It takes {}.", number,
                            is_fixed ? "" : fmt::format(", its value at time {},", clock.time),
                            parameter->accepts()));
}

void Session::note(const std::string& text) {
  notes.emplace_back([text] { return text; });
}

std::optional<NamedPicture> Session::pass(const PassDeclaration& declaration) {
  const auto& [name, kind, optional, help] = declaration;
  passes_asked.emplace(name, kind);
  if (!is_given(name)) return std::nullopt;
  if (const auto known = unpacked_.find({name, kind}); known != unpacked_.end()) return known->second;

  const Frame frame = assumes_passes ? Frame{frame_size, PixelFormat::rgb()} : given_.find(name)->second;
  if (kind != PassKind::texture && !same_aspect(frame.size, frame_size)) {
    throw UsageError(
        fmt::format("the {} pass is {}x{}, but the frame is {}x{}. Export it with the frame's aspect ratio; "
                    "its size may differ.",
                    name, frame.size.width, frame.size.height, frame_size.width, frame_size.height));
  }
  if (kind == PassKind::depth && depth.kind == DepthEncoding::Kind::automatic &&
      frame.format.type != SampleType::f32) {
    note(fmt::format(
        "the {} pass is read as a ramp from black at {} to white at {}. --depth sets another encoding.", name,
        depth.near, depth.far));
  }
  sources.push_back(name);
  return unpacked_[{name, kind}] = unpack_pass(graph, static_cast<int>(sources.size()), frame, kind, depth);
}

}  // namespace halation
