#include "engine/stencil.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "kernels/sums.h"

namespace halation {
namespace {

constexpr int widest_fold = 160;

bool precedes(const Tap& a, const Tap& b) { return a.dy != b.dy ? a.dy < b.dy : a.dx < b.dx; }

/// Whether mirroring changes the kernel by no more than rounding does: under a tenth of an 8-bit level in
/// all.
bool is_symmetric(const std::vector<Tap>& taps, int flip_y, int flip_x) {
  float difference = 0;
  for (const Tap& tap : taps) {
    const Tap mirrored{tap.dy * flip_y, tap.dx * flip_x};
    const auto found = std::lower_bound(taps.begin(), taps.end(), mirrored, precedes);
    difference +=
        std::abs(tap.weight - (found != taps.end() && !precedes(mirrored, *found) ? found->weight : 0));
  }
  return difference < 3e-4F;
}

/// A short list of weighted sums, each over rows of the source or over earlier sums; the last is the result.
/// It runs on pieces of a row, so that the earlier sums stay in the first-level cache.
class Stencil final : public Stage {
 public:
  Stencil(PlaneId source, Size from, const std::vector<Tap>& taps, Size result) : taps_(taps) {
    size = result;
    std::set<int> rows;
    std::set<int> columns;
    for (const Tap& tap : taps) {
      rows.insert(tap.dy);
      columns.insert(tap.dx);
    }
    const int reach = std::max(-*columns.begin(), *columns.rbegin());
    // The costs of the three ways, in loads.
    const auto count = static_cast<float>(taps.size());
    const float folded = 1.5F * float(rows.size()) + count / 2;
    const float quartered = 1.5F * float(rows.size()) + count / 5 + 2 * float(columns.size());
    if (folded < 0.85F * count && reach <= widest_fold && is_symmetric(taps, -1, 1)) {
      halo_ = round_up(reach, 8);
      piece_ = halo_ <= 24 ? 256 : 1024;
      const bool quarters = quartered < folded && halo_ <= 24 && is_symmetric(taps, 1, -1);
      fold(quarters);
      cost = quarters ? quartered : folded;
    } else {
      Sum& sum = sums_.emplace_back();
      for (const Tap& tap : taps) sum.push_back({-1, tap});
      cost = count;
    }
    for (const Sum& sum : sums_) terms_ += sum.size();
    inputs = {{source, reach + std::max(0, result.width - from.width) + 8}};
    scratch_bytes = sum_offset(sums_.size()) * sizeof(float) + terms_ * sizeof(Term);
  }

  RowRange rows_read(std::size_t, int y) const override {
    const int reach = std::max(-taps_.front().dy, taps_.back().dy);
    return sums_.size() > 1 ? RowRange{y - reach, y + reach}
                            : RowRange{y + taps_.front().dy, y + taps_.back().dy};
  }

  void run(const StageContext& context, int y) const override {
    auto* const partial = reinterpret_cast<float*>(context.scratch);
    auto* const terms = reinterpret_cast<Term*>(partial + sum_offset(sums_.size()));
    const PlaneView& source = context.planes[inputs[0].plane];
    Term* term = terms;
    const float* row = nullptr;
    int row_dy = 0;
    for (const Sum& sum : sums_) {
      for (const auto& [earlier, tap] : sum) {
        if (earlier < 0 && (row == nullptr || tap.dy != row_dy)) row = source.row(y + (row_dy = tap.dy));
        *term++ = {(earlier < 0 ? row : partial + sum_offset(earlier)) + tap.dx, tap.weight};
      }
    }
    float* const out = context.planes[outputs[0]].row(y);
    const int advance = sums_.size() > 1 ? piece_ - 2 * halo_ : size.width;
    for (int x = 0; x < size.width; x += advance) {
      const int count = std::min(advance, size.width - x);
      term = terms;
      for (std::size_t i = 0; i < sums_.size(); term += sums_[i++].size()) {
        const bool is_last = i + 1 == sums_.size();
        sum_runs({term, sums_[i].size()}, sums_[i].front().earlier < 0 ? x - halo_ : 0,
                 is_last ? out + x : partial + sum_offset(i), is_last ? count : count + 2 * halo_);
      }
    }
  }

  std::string describe() const override {
    return fmt::format("stencil, {} taps in {} terms", taps_.size(), terms_);
  }

  bool does_the_same(const Stage& other) const override {
    const auto* stencil = dynamic_cast<const Stencil*>(&other);
    return stencil != nullptr && stencil->taps_ == taps_;
  }

 private:
  struct Part {
    int earlier = -1;  ///< The sum that it reads, or -1 for the source.
    Tap tap;
  };
  using Sum = std::vector<Part>;

  std::size_t sum_offset(std::size_t index) const { return index * (piece_ + 16); }

  /// Adds mirrored rows first. With `quarters`, mirrored columns then share their sum as well.
  void fold(bool quarters) {
    std::map<int, int> pair_of_row;
    std::map<int, Sum> columns;
    Sum result;
    for (const auto& [dy, dx, weight] : taps_) {
      if (dy < 0 || (quarters && dx < 0)) continue;
      const auto [pair, is_new] = pair_of_row.emplace(dy, static_cast<int>(sums_.size()));
      if (is_new) sums_.push_back(dy == 0 ? Sum{{-1, {0, 0, 1}}} : Sum{{-1, {-dy, 0, 1}}, {-1, {dy, 0, 1}}});
      (quarters ? columns[dx] : result).push_back({pair->second, {0, quarters ? 0 : halo_ + dx, weight}});
    }
    for (const auto& [dx, column] : columns) {
      const int index = static_cast<int>(sums_.size());
      sums_.push_back(column);
      result.push_back({index, {0, halo_ + dx, 1}});
      if (dx > 0) result.push_back({index, {0, halo_ - dx, 1}});
    }
    sums_.push_back(result);
  }

  std::vector<Tap> taps_;
  std::vector<Sum> sums_;
  std::size_t terms_ = 0;
  int halo_ = 0;
  int piece_ = 0;
};

}  // namespace

std::vector<Tap> taps_of(const std::vector<Probe>& probes) {
  // Offsets snap to 1/1024 pixel, so that the rounding in a sine adds no faint taps.
  const auto split = [](float offset) {
    const float snapped = std::round(offset * 1024) / 1024;
    return std::pair(static_cast<int>(std::floor(snapped)), snapped - std::floor(snapped));
  };
  std::vector<Tap> corners;
  for (const Probe& probe : probes) {
    const auto [x, right] = split(probe.dx);
    const auto [y, lower] = split(probe.dy);
    for (const int j : {0, 1}) {
      for (const int i : {0, 1}) {
        const float weight = probe.weight * (i == 1 ? right : 1 - right) * (j == 1 ? lower : 1 - lower);
        if (weight != 0) corners.push_back({y + j, x + i, weight});
      }
    }
  }
  std::stable_sort(corners.begin(), corners.end(), precedes);
  std::vector<Tap> taps;
  for (const Tap& corner : corners) {
    if (taps.empty() || precedes(taps.back(), corner)) taps.push_back({corner.dy, corner.dx, 0});
    taps.back().weight += corner.weight;
  }
  return taps;
}

Channel convolve(Graph& graph, const Channel& channel, std::vector<Tap> taps, Size size) {
  // Further out every tap reads the edge, and a wider margin would only take memory.
  const int limit = std::max({channel.size.width, size.width, widest_fold + 1});
  for (Tap& tap : taps) tap.dx = std::clamp(tap.dx, -limit, limit);
  const PlaneId source = graph.store(channel.value, channel.size);
  if (taps.size() > 9 || (size != channel.size && !taps.empty())) {
    return {graph.read(graph.add_stage(std::make_unique<Stencil>(source, channel.size, taps, size))), size};
  }
  // So few taps fuse into the per-pixel work that follows.
  Value sum = 0;
  for (const Tap& tap : taps) sum = sum + graph.read(source, tap.dx, tap.dy) * tap.weight;
  return {sum, size};
}

}  // namespace halation
