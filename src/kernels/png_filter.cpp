#include "kernels/png_filter.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/png_filter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace halation::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Bytes are widened to 16-bit lanes, where no prediction overflows.
template <class D>
HWY_INLINE auto load_bytes(D d, const std::uint8_t* from) {
  return hn::PromoteTo(d, hn::LoadU(hn::Rebind<std::uint8_t, D>(), from));
}

template <class D, class V>
HWY_INLINE void store_bytes(D /*d*/, V values, std::uint8_t* to) {
  const hn::Rebind<std::uint8_t, D> bytes;
  hn::StoreU(hn::DemoteTo(bytes, values), bytes, to);
}

template <PngFilter filter, class V>
HWY_INLINE V predict(V left, V up, V corner) {
  if constexpr (filter == PngFilter::sub) return left;
  if constexpr (filter == PngFilter::up) return up;
  if constexpr (filter == PngFilter::average) return hn::ShiftRight<1>(hn::Add(left, up));
  // Paeth's three distances reduce to where one threshold lies among the two neighbours. That makes the chain
  // from `left`, which bounds the decoder's speed, as short as it can be.
  const V threshold = hn::Sub(hn::Sub(hn::Add(hn::Add(corner, corner), corner), up), left);
  const V low = hn::Min(left, up);
  const V high = hn::Max(left, up);
  return hn::IfThenElse(hn::Gt(threshold, low), hn::IfThenElse(hn::Gt(high, threshold), corner, low), high);
}

template <PngFilter filter>
void subtract_predictions(const PngRow row) {
  const hn::CappedTag<std::int16_t, png_row_slack> d;
  for (std::size_t i = 0; i < row.bytes; i += hn::Lanes(d)) {
    const auto prediction =
        predict<filter>(load_bytes(d, row.in + i - row.pixel_bytes), load_bytes(d, row.above + i),
                        load_bytes(d, row.above + i - row.pixel_bytes));
    store_bytes(d, hn::And(hn::Sub(load_bytes(d, row.in + i), prediction), hn::Set(d, 255)), row.out + i);
  }
}

/// A pixel depends on the one before it, so a vector holds one pixel, and its spare lanes are overwritten by
/// the next. To keep the CPU busy, `count` rows advance together, each a pixel behind the one above.
template <PngFilter filter, int count>
HWY_FLATTEN void add_predictions(const PngRow* given) {
  const hn::CappedTag<std::int16_t, 8> d;
  const hn::Repartition<std::uint8_t, decltype(d)> wrapping;
  const std::size_t step = filter == PngFilter::up ? hn::Lanes(d) : given->pixel_bytes;
  const std::size_t bytes = given->bytes;
  PngRow rows[count];
  hn::Vec<decltype(d)> lefts[count];
  hn::Vec<decltype(d)> corners[count];
#pragma GCC unroll 4
  for (int k = 0; k < count; ++k) {
    rows[k] = given[k];
    lefts[k] = corners[k] = hn::Zero(d);
  }
  const auto advance = [&](std::size_t front, bool is_ragged) HWY_ATTR {
#pragma GCC unroll 4
    for (int k = count - 1; k >= 0; --k) {
      const std::size_t i = front - k * step;
      if (is_ragged && i >= bytes) continue;
      const auto up = k == 0 ? load_bytes(d, rows[0].above + i) : lefts[k - 1];
      lefts[k] = hn::BitCast(d, hn::Add(hn::BitCast(wrapping, predict<filter>(lefts[k], up, corners[k])),
                                        hn::BitCast(wrapping, load_bytes(d, rows[k].in + i))));
      store_bytes(d, lefts[k], rows[k].out + i);
      corners[k] = up;
    }
  };
  const std::size_t lag = (count - 1) * step;
  std::size_t front = 0;
  for (; front < lag; front += step) advance(front, true);
  for (; front < bytes; front += step) advance(front, false);
  for (; front < bytes + lag; front += step) advance(front, true);
}

template <PngFilter filter>
void run_filter(const PngRow& row, bool undo) {
  undo ? add_predictions<filter, 1>(&row) : subtract_predictions<filter>(row);
}

void run_png_row(const PngRow& row, bool undo) {
  switch (row.filter) {
    case PngFilter::none:
      std::memcpy(row.out, row.in, row.bytes);
      return;
    case PngFilter::sub:
      return run_filter<PngFilter::sub>(row, undo);
    case PngFilter::up:
      return run_filter<PngFilter::up>(row, undo);
    case PngFilter::average:
      return run_filter<PngFilter::average>(row, undo);
    case PngFilter::paeth:
      return run_filter<PngFilter::paeth>(row, undo);
  }
}

void undo_png_rows(std::span<const PngRow> rows) {
  while (!rows.empty()) {
    std::size_t paeth = 0;
    while (paeth < HWY_MIN(rows.size(), 4) && rows[paeth].filter == PngFilter::paeth) ++paeth;
    if (paeth == 4) add_predictions<PngFilter::paeth, 4>(rows.data());
    if (paeth == 3) add_predictions<PngFilter::paeth, 3>(rows.data());
    if (paeth == 2) add_predictions<PngFilter::paeth, 2>(rows.data());
    if (paeth < 2) run_png_row(rows[0], true);
    rows = rows.subspan(HWY_MAX(paeth, 1));
  }
}

}  // namespace halation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace halation {

HWY_EXPORT(run_png_row);
HWY_EXPORT(undo_png_rows);

void filter_png_row(const PngRow& row) { HWY_DYNAMIC_DISPATCH(run_png_row)(row, false); }
void unfilter_png_rows(std::span<const PngRow> rows) { HWY_DYNAMIC_DISPATCH(undo_png_rows)(rows); }

}  // namespace halation
#endif
