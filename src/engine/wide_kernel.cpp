#include "engine/wide_kernel.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/kernel_grid.h"
#include "engine/pyramid.h"
#include "engine/tall_filter.h"

namespace halation {
namespace {

constexpr float largest_design = 272;
constexpr float largest_draft = 64;
/// In each level's own pixels: the reach of the near field, of a ring, and of a draft's last ring.
constexpr int near_reach = 1;
constexpr int ring_reach = 2;
constexpr int draft_last_reach = 9;
/// Up to this reach the real taps cost less than splitting them.
constexpr int direct_reach = 9;
/// Weights below this, on the coarse grids, cost more than they show.
constexpr float faint = 2e-5F;

/// Each level down makes a tap four times cheaper, so a wider kernel can afford a wider last ring.
int last_reach_for(float reach) {
  return reach <= 26 ? static_cast<int>(reach / 2) + 1 : reach <= 104 ? static_cast<int>(reach / 4) + 1 : 34;
}

/// Moves the middle of `residual` into `ring`, with whatever weight lies further out spread evenly over it.
void take_middle(KernelGrid& residual, KernelGrid& ring) {
  const int reach = ring.reach(across);
  KernelGrid middle(reach, reach);
  middle.add(residual, 1);
  const double outer = (residual.total() - middle.total()) / ((2 * reach + 1) * (2 * reach + 1));
  middle.each([&](int, int, float& weight) { weight += static_cast<float>(outer); });
  ring.add(middle, 1);
  residual.add(middle, -1);
}

/// Appends the rings for `kernel`, coarsest first, and leaves in it what they miss.
void split_into_rings(KernelGrid& kernel, float reach, int own_reach, int last_own_reach,
                      std::vector<KernelGrid>& rings) {
  if (reach <= float(last_own_reach)) {
    KernelGrid last = kernel;
    last.each([](int, int, float& weight) { weight = std::abs(weight) < faint ? 0 : weight; });
    kernel.add(last, -1);
    rings.push_back(std::move(last));
    return;
  }
  // The coarser ring fades in across this one.
  KernelGrid far = kernel;
  const float fade_end = float(own_reach + 1);
  far.each([&](int dx, int dy, float& weight) {
    const auto squared = float(dx * dx + dy * dy);
    if (squared >= fade_end * fade_end) return;
    const float t = std::sqrt(squared) / fade_end;
    weight *= t * t * (3 - 2 * t);
  });
  KernelGrid wanted = far.reduced(down, true).reduced(across, true);
  KernelGrid missed = wanted;
  split_into_rings(missed, reach / 2, ring_reach, last_own_reach, rings);
  wanted.add(missed, -1);
  kernel.add(wanted.expanded(across).expanded(down), -1);
  take_middle(kernel, rings.emplace_back(own_reach, own_reach));
}

double sum_of(const std::vector<float>& weights) {
  return std::accumulate(weights.begin(), weights.end(), 0.0);
}

}  // namespace

WideKernel::WideKernel(std::vector<Probe> probes, bool corrected) {
  float reach = 0;
  for (const Probe& probe : probes) reach = std::max({reach, std::abs(probe.dx), std::abs(probe.dy)});
  const float largest = corrected              ? largest_design
                        : reach > direct_reach ? std::min(reach / 2, largest_draft)
                                               : reach;
  for (; reach > largest; reach /= 2, ++base_halvings_) {
    for (Probe& probe : probes) probe = {probe.dx / 2, probe.dy / 2, probe.weight};
  }
  if (reach <= direct_reach) {
    rings_.push_back(taps_of(probes));
    return;
  }
  const int room = static_cast<int>(reach * 1.25F) + 8;
  KernelGrid residual(room, room);
  for (const Tap& tap : taps_of(probes)) residual.at(tap.dx, tap.dy) = tap.weight;
  std::vector<KernelGrid> rings;
  split_into_rings(residual, reach, reach < 32 && corrected ? 2 : near_reach,
                   corrected ? last_reach_for(reach) : draft_last_reach, rings);

  double total = 0;
  while (reach >= float(4 << correction_halvings_)) ++correction_halvings_;
  for (const Axis coarse : {across, down}) {
    if (!corrected) break;
    KernelGrid reduced = residual;
    for (int i = 0; i < correction_halvings_; ++i) reduced = reduced.reduced(coarse, false);
    const int sharp_reach = static_cast<int>(reach * 1.1F);
    const int coarse_reach = static_cast<int>(reach) / (1 << correction_halvings_) + 1;
    KernelGrid wanted(coarse == across ? coarse_reach : sharp_reach,
                      coarse == across ? sharp_reach : coarse_reach);
    wanted.add(reduced, 1);
    KernelGrid missed = wanted;
    // Rings more than two pixels apart leave a richer residual.
    for (int i = 0; i < (reach <= 68 ? 2 : 3); ++i) {
      const Separable& correction = corrections_[coarse].emplace_back(missed.take_separable());
      total += sum_of(correction[across]) * sum_of(correction[down]);
    }
    wanted.add(missed, -1);
    for (int i = 0; i < correction_halvings_; ++i) wanted = wanted.expanded(coarse);
    residual.add(wanted, -1);
  }
  take_middle(residual, rings.back());
  // The whole must sum to 1 exactly, or flat colours would shift.
  for (const KernelGrid& ring : rings) total += ring.total();
  rings.back().at(0, 0) += static_cast<float>(1 - total);
  for (auto ring = rings.rbegin(); ring != rings.rend(); ++ring) rings_.push_back(ring->taps());
}

Channel WideKernel::apply(Graph& graph, const Channel& channel) const {
  return apply_from(graph, channel, base_halvings_);
}

Channel WideKernel::apply_from(Graph& graph, const Channel& channel, int halvings) const {
  if (halvings > 0)
    return doubled(graph, apply_from(graph, halved(graph, channel), halvings - 1), channel.size);
  const Value rings = apply_rings(graph, channel, 0).value;
  const Value with_rows = rings + apply_corrections(graph, channel, across, correction_halvings_).value;
  return channel.with(with_rows + apply_corrections(graph, channel, down, correction_halvings_).value);
}

Channel WideKernel::apply_rings(Graph& graph, const Channel& channel, std::size_t level) const {
  const Channel ring = convolve(graph, channel, rings_[level], channel.size);
  if (level + 1 == rings_.size()) return ring;
  const Channel wider = apply_rings(graph, halved(graph, channel), level + 1);
  return channel.with(ring.value + doubled(graph, wider, channel.size).value);
}

Channel WideKernel::apply_corrections(Graph& graph, const Channel& channel, Axis coarse_axis,
                                      int halvings) const {
  if (coarse_axis == across && halvings > 0) {
    const Channel half = filter_across(graph, channel, halving(channel.size.width));
    return filter_across(graph, apply_corrections(graph, half, across, halvings - 1),
                         doubling(channel.size.width));
  }
  Channel coarse = channel;
  for (int i = 0; i < halvings; ++i) coarse = filter_down(graph, coarse, halving(coarse.size.height));
  Value sum = 0;
  for (const Separable& weights : corrections_[coarse_axis]) {
    const Channel columns = filter_tall(graph, coarse, weights[down]);
    std::vector<Tap> row;
    for (int dx = -int(weights[across].size() / 2); const float weight : weights[across])
      row.push_back({0, dx++, weight});
    sum = sum + convolve(graph, columns, row, coarse.size).value;
  }
  return halvings > 0 ? filter_down(graph, coarse.with(sum), doubling(channel.size.height, halvings))
                      : coarse.with(sum);
}

}  // namespace halation
