#include "compare/measure.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <tuple>
#include <vector>

#include "compare/tile.h"

namespace halation {
namespace {

using metrics::tile_size;

std::vector<Rect> tiles_of(Size size) {
  std::vector<Rect> areas;
  for (int y = 0; y < size.height; y += tile_size.height) {
    for (int x = 0; x < size.width; x += tile_size.width) {
      areas.push_back(Rect{x, y, tile_size.width, tile_size.height}.within(size));
    }
  }
  return areas;
}

Tile& this_threads_tile() {
  thread_local const auto tile = std::make_unique_for_overwrite<Tile>();
  return *tile;
}

/// What `work` gives for each tile that may differ, loaded with `margin`, in reading order.
template <class Result, class Work>
std::vector<Result> map_tiles(const FramePair& pair, int margin, float white, const MeasureOptions& options,
                              const Work& work) {
  const std::vector<Rect> areas = tiles_of(pair.actual.size);
  std::vector<Result> results(areas.size());
  tbb::parallel_for(std::size_t{0}, areas.size(), [&](std::size_t i) {
    if (pair.same_bytes(areas[i], margin)) return;
    Tile& tile = this_threads_tile();
    tile.load(pair, areas[i], margin, white, options.counted);
    results[i] = work(tile, areas[i]);
  });
  return results;
}

Rect whole(Size size) { return {0, 0, size.width, size.height}; }

std::int64_t pixels_in(const Rect& region, const std::optional<Frame>& counted) {
  std::int64_t pixels = std::int64_t{region.width} * region.height;
  for (int y = region.y; counted && y < region.y + region.height; ++y) {
    pixels -= std::count(counted->row(y) + region.x, counted->row(y) + region.x + region.width, 0);
  }
  return pixels;
}

/// How much each channel counts towards the mean squared error: subsampled chroma by its share of the
/// samples, and alpha only if it is in use, so that saving a screenshot as RGBA changes no figure.
std::array<float, 4> channel_weights(const PixelFormat& format, bool translucent) {
  const int shift = format.model == ColorModel::yuv ? format.chroma_shift_x + format.chroma_shift_y : 0;
  const float chroma = 1.0F / float(1 << shift);
  return {1, chroma, chroma, translucent ? 1.0F : 0.0F};
}

struct Deviation {
  metrics::Pooled largest;
  double squared = 0;
  int x = 0;
  int y = 0;
};

void measure_deviation(const FramePair& pair, bool translucent, const MeasureOptions& options,
                       Figures& figures) {
  const double white = pair.white();
  const auto weights = channel_weights(pair.actual.format, translucent);
  const auto tiles = map_tiles<Deviation>(pair, 0, white, options, [&](Tile& tile, const Rect& area) {
    tile.count(area, area, std::nullopt);
    metrics::map_differences(tile.actual, tile.expected, weights, area.height, tile.map, tile.second_map);
    Deviation found{metrics::pool(tile.map, tile.counted, area.height, options.threshold * white / 255),
                    metrics::pool(tile.second_map, tile.counted, area.height).sum};
    for (int y = 0; y < area.height; ++y) {
      const float* row = tile.map.row(y);
      const int x = std::find(row, row + area.width, found.largest.largest) - row;
      if (x < area.width) return Deviation{found.largest, found.squared, area.x + x, area.y + y};
    }
    return found;
  });

  double squared = 0;
  for (const Deviation& tile : tiles) {
    figures.differing += tile.largest.above;
    squared += tile.squared;
  }
  const Deviation worst = std::ranges::max(
      tiles, {}, [](const Deviation& tile) { return std::tuple(tile.largest.largest, -tile.y, -tile.x); });
  figures.max_difference = double(worst.largest.largest) * 255 / white;
  figures.worst_x = worst.x;
  figures.worst_y = worst.y;
  const double channels = weights[0] + weights[1] + weights[2] + weights[3];
  figures.mean_squared_error = squared / (white * white * channels * double(figures.pixels));
}

/// The mean over `region` of what `fill` puts in Tile::map.
template <class Fill>
double mean_of_map(const FramePair& pair, const Rect& region, int margin, const MeasureOptions& options,
                   const Fill& fill) {
  double sum = 0;
  for (const double part : map_tiles<double>(pair, margin, 1, options, [&](Tile&tile, const Rect&area) {
         fill(tile, area.height);
         tile.count(area, region, options.counted);
         return metrics::pool(tile.map, tile.counted, area.height).sum;
       })) {
    sum += part;
  }
  return sum / double(pixels_in(region, options.counted));
}

/// SSIM is defined where its window fits. Where it fits nowhere, every pixel counts, with repeated edges.
Rect ssim_region(Size size, const std::optional<Frame>& counted) {
  constexpr int edge = metrics::ssim_radius;
  const Rect inner{edge, edge, size.width - 2 * edge, size.height - 2 * edge};
  return inner.width > 0 && inner.height > 0 && pixels_in(inner, counted) > 0 ? inner : whole(size);
}

}  // namespace

double Figures::psnr() const { return -10 * std::log10(mean_squared_error) + 0.0; }

Figures measure(const Frame& actual, const Frame& expected, const MeasureOptions& options) {
  const Size size = actual.size;
  Figures figures{.pixels = pixels_in(whole(size), options.counted)};
  if (options.ssim) figures.ssim = 1;
  if (options.flip) figures.flip = 0;
  if (identical(actual, expected)) return figures;

  const bool translucent = is_translucent(actual) || is_translucent(expected);
  measure_deviation(FramePair::stored(actual, expected), translucent, options, figures);
  if (figures.max_difference == 0 || !(options.ssim || options.flip)) return figures;

  const FramePair pair = FramePair::displayed(actual, expected);
  if (options.ssim) {
    const Rect region = ssim_region(size, options.counted);
    figures.ssim = 1 - mean_of_map(pair, region, metrics::ssim_radius, options, [&](Tile& tile, int rows) {
                     metrics::map_ssim_loss(tile.actual, tile.expected, translucent ? 4 : 3, rows,
                                            tile.scratch, tile.map);
                   });
  }
  if (options.flip) {
    figures.flip = mean_of_map(pair, whole(size), metrics::margin, options, [&](Tile& tile, int rows) {
      metrics::map_flip(tile.actual, tile.expected, translucent, rows, tile.scratch, tile.map);
    });
  }
  return figures;
}

Frame error_map(const Frame& actual, const Frame& expected, const MeasureOptions& options) {
  Frame errors = Frame::allocate(actual.size, PixelFormat::grey(SampleType::f32));
  std::fill_n(errors.row<float>(0), errors.size.pixels(), 0.0F);
  const bool translucent = is_translucent(actual) || is_translucent(expected);
  const FramePair pair = (options.flip ? FramePair::displayed : FramePair::stored)(actual, expected);
  const float white = options.flip ? 1 : pair.white();
  const float scale = options.flip ? 1 : 255 / white;
  map_tiles<int>(pair, options.flip ? metrics::margin : 0, white, options, [&](Tile& tile, const Rect& area) {
    if (options.flip) {
      metrics::map_flip(tile.actual, tile.expected, translucent, area.height, tile.scratch, tile.map);
    } else {
      metrics::map_differences(tile.actual, tile.expected, {1, 1, 1, 1}, area.height, tile.map,
                               tile.second_map);
    }
    for (int y = 0; y < area.height; ++y) {
      std::transform(tile.map.row(y), tile.map.row(y) + area.width, errors.row<float>(area.y + y) + area.x,
                     [&](float error) { return error * scale; });
    }
    return 0;
  });
  return errors;
}

}  // namespace halation
