#include "engine/wide_kernel.h"

#include <algorithm>
#include <cmath>

#include "engine/kernel_grid.h"
#include "engine/pyramid.h"

namespace halation {
namespace {

constexpr float largest_design = 272;
/// In each level's own pixels: the reach of a ring, where it fades into the next, and the reach of the last.
constexpr int ring_reach = 4;
constexpr float fade_start = 1;
constexpr float fade_end = 5;
constexpr int last_reach = 14;
/// Weights below this, on the coarse grids, cost more than they show.
constexpr float faint = 2e-5F;

void drop_faint(KernelGrid& kernel) {
  kernel.each([](int, int, float& weight) { weight = std::abs(weight) < faint ? 0 : weight; });
}

/// Moves the middle of `residual` into `ring`, with whatever weight lies further out spread evenly over it.
void take_middle(KernelGrid& residual, KernelGrid& ring) {
  KernelGrid middle(ring_reach, ring_reach);
  middle.add(residual, 1);
  const double outer = (residual.total() - middle.total()) / ((2 * ring_reach + 1) * (2 * ring_reach + 1));
  middle.each([&](int, int, float& weight) { weight += static_cast<float>(outer); });
  ring.add(middle, 1);
  residual.add(middle, -1);
}

/// Appends the rings for `kernel`, coarsest first, and leaves in it what they miss.
void split_into_rings(KernelGrid& kernel, float reach, std::vector<KernelGrid>& rings) {
  if (reach <= last_reach) {
    KernelGrid last = kernel;
    drop_faint(last);
    kernel.add(last, -1);
    rings.push_back(std::move(last));
    return;
  }
  KernelGrid far = kernel;
  far.each([](int dx, int dy, float& weight) {
    if (std::abs(dx) > fade_end || std::abs(dy) > fade_end) return;
    const float t =
        std::clamp((std::sqrt(float(dx * dx + dy * dy)) - fade_start) / (fade_end - fade_start), 0.F, 1.F);
    weight *= t * t * (3 - 2 * t);
  });
  KernelGrid wanted = far.reduced(down, true).reduced(across, true);
  KernelGrid missed = wanted;
  split_into_rings(missed, reach / 2, rings);
  wanted.add(missed, -1);
  kernel.add(wanted.expanded(across).expanded(down), -1);
  take_middle(kernel, rings.emplace_back(ring_reach, ring_reach));
}

}  // namespace

WideKernel::WideKernel(std::vector<Probe> probes) {
  float reach = 0;
  for (const Probe& probe : probes) reach = std::max({reach, std::abs(probe.dx), std::abs(probe.dy)});
  for (; reach > largest_design; reach /= 2, ++base_halvings_) {
    for (Probe& probe : probes) probe = {probe.dx / 2, probe.dy / 2, probe.weight};
  }
  if (reach <= last_reach) {
    rings_.push_back(taps_of(probes));
    return;
  }
  const int room = static_cast<int>(reach * 1.25F) + 8;
  KernelGrid residual(room, room);
  for (const Tap& tap : taps_of(probes)) residual.at(tap.dx, tap.dy) = tap.weight;
  std::vector<KernelGrid> rings;
  split_into_rings(residual, reach, rings);

  while (reach >= float(7 << correction_halvings_)) ++correction_halvings_;
  for (const Axis axis : {across, down}) {
    KernelGrid correction = residual;
    for (int i = 0; i < correction_halvings_; ++i) correction = correction.reduced(axis, false);
    drop_faint(correction);
    corrections_[axis] = correction.taps();
    // The whole kernel must still sum to 1, or flat colours would shift.
    const double moved = correction.total();
    const double before = residual.total();
    for (int i = 0; i < correction_halvings_; ++i) correction = correction.expanded(axis);
    residual.add(correction, -1);
    residual.at(0, 0) += static_cast<float>(before - moved - residual.total());
  }
  take_middle(residual, rings.back());
  double total = 0;
  for (const KernelGrid& ring : rings) total += ring.total();
  for (const std::vector<Tap>& taps : corrections_) {
    for (const Tap& tap : taps) total += tap.weight;
  }
  rings.back().at(0, 0) += static_cast<float>(1 - total);
  for (auto ring = rings.rbegin(); ring != rings.rend(); ++ring) rings_.push_back(ring->taps());
}

Value WideKernel::apply(Graph& graph, const Channel& channel) const {
  return apply_from(graph, channel, base_halvings_);
}

Value WideKernel::apply_from(Graph& graph, const Channel& channel, int halvings) const {
  if (halvings > 0) {
    const Channel half = halved(graph, channel);
    return doubled(graph, {apply_from(graph, half, halvings - 1), half.size}, channel.size);
  }
  return apply_rings(graph, channel, 0) + apply_correction(graph, channel, across, correction_halvings_) +
         apply_correction(graph, channel, down, correction_halvings_);
}

Value WideKernel::apply_rings(Graph& graph, const Channel& channel, std::size_t level) const {
  const Value ring = convolve(graph, channel, rings_[level], channel.size).value;
  if (level + 1 == rings_.size()) return ring;
  const Channel half = halved(graph, channel);
  return ring + doubled(graph, {apply_rings(graph, half, level + 1), half.size}, channel.size);
}

Value WideKernel::apply_correction(Graph& graph, const Channel& channel, int axis, int halvings) const {
  if (halvings == 0) return convolve(graph, channel, corrections_[axis], channel.size).value;
  const auto filter = axis == across ? filter_across : filter_down;
  const int length = axis == across ? channel.size.width : channel.size.height;
  const Channel half = filter(graph, channel, halving(length));
  return filter(graph, {apply_correction(graph, half, axis, halvings - 1), half.size}, doubling(length))
      .value;
}

}  // namespace halation
