#include "media/clip/ffmpeg/palette.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <unordered_map>

namespace halation::av {
namespace {

using Color = std::array<int, 3>;

constexpr int cells = 64 * 64 * 64;
constexpr std::uint32_t transparent = 0;
/// The last entry of a fitted palette is kept for transparency.
constexpr int fitted_colors = 255;

int cell_of(int red, int green, int blue) { return (red >> 2) << 12 | (green >> 2) << 6 | blue >> 2; }
bool is_opaque(const std::uint8_t* pixel) { return pixel[3] >= 128; }
std::uint32_t entry_of(int red, int green, int blue) { return 0xFF000000U | red << 16 | green << 8 | blue; }

int distance(const Color& a, const Color& b) {
  int sum = 0;
  for (int channel = 0; channel < 3; ++channel) sum += (a[channel] - b[channel]) * (a[channel] - b[channel]);
  return sum;
}

/// False if the frame has too many colours.
bool quantize_exactly(const Frame& frame, Frame::Plane indices, std::span<std::uint32_t, 256> table) {
  std::unordered_map<std::uint32_t, int> known;
  std::ranges::fill(table, entry_of(0, 0, 0));
  int index = -1;
  for (int y = 0; y < frame.size.height; ++y) {
    const std::uint8_t* pixel = frame.row(y);
    for (int x = 0; x < frame.size.width; ++x, pixel += 4) {
      const std::uint32_t entry = is_opaque(pixel) ? entry_of(pixel[0], pixel[1], pixel[2]) : transparent;
      if (index < 0 || table[index] != entry) {
        index = known.try_emplace(entry, known.size()).first->second;
        if (index == 256) return false;
        table[index] = entry;
      }
      indices.data[y * indices.stride + x] = index;
    }
  }
  if (known.size() < 256 && !known.contains(transparent)) table.back() = transparent;
  return true;
}

/// Some pixels, by their count and the sums of their channels.
struct Mass {
  double count = 0;
  std::array<double, 3> sum{};

  void add(const Mass& other) {
    count += other.count;
    for (int channel = 0; channel < 3; ++channel) sum[channel] += other.sum[channel];
  }
  double mean(int channel) const { return sum[channel] / count; }
  int level(int channel) const { return static_cast<int>(std::lround(mean(channel))); }
  Color color() const { return {level(0), level(1), level(2)}; }
};

std::vector<Mass> histogram(const Frame& frame) {
  std::vector<int> places(cells, -1);
  std::vector<Mass> masses;
  for (int y = 0; y < frame.size.height; ++y) {
    const std::uint8_t* pixel = frame.row(y);
    for (int x = 0; x < frame.size.width; ++x, pixel += 4) {
      if (!is_opaque(pixel)) continue;
      int& place = places[cell_of(pixel[0], pixel[1], pixel[2])];
      if (place < 0) {
        place = static_cast<int>(masses.size());
        masses.emplace_back();
      }
      masses[place].add({1, {double(pixel[0]), double(pixel[1]), double(pixel[2])}});
    }
  }
  return masses;
}

/// A part of the histogram that becomes one colour.
struct Box {
  std::span<Mass> masses;
  Mass total;
  int widest = 0;     ///< The channel with the most squared error.
  double spread = 0;  ///< That error.

  explicit Box(std::span<Mass> members) : masses(members) {
    for (const Mass& mass : masses) total.add(mass);
    for (int channel = 0; channel < 3 && masses.size() > 1; ++channel) {
      double error = 0;
      for (const Mass& mass : masses) {
        const double offset = mass.mean(channel) - total.mean(channel);
        error += mass.count * offset * offset;
      }
      if (error > spread) {
        spread = error;
        widest = channel;
      }
    }
  }
};

/// Cuts the box with the most error at its mean, again and again.
std::vector<Color> fit(std::vector<Mass>& masses) {
  std::vector<Box> boxes{Box(masses)};
  while (boxes.size() < fitted_colors) {
    Box& worst = *std::ranges::max_element(boxes, {}, &Box::spread);
    if (worst.spread == 0) break;
    const std::span<Mass> members = worst.masses;
    const auto upper = std::partition(members.begin(), members.end(), [&](const Mass& mass) {
      return mass.mean(worst.widest) < worst.total.mean(worst.widest);
    });
    if (upper == members.begin() || upper == members.end()) {
      worst.spread = 0;
      continue;
    }
    worst = Box({members.begin(), upper});
    boxes.emplace_back(std::span(upper, members.end()));
  }
  std::vector<Color> colors(boxes.size());
  std::ranges::transform(boxes, colors.begin(), [](const Box& box) { return box.total.color(); });
  return colors;
}

}  // namespace

int Palette::nearest(int red, int green, int blue) {
  std::int16_t& found = nearest_[cell_of(red, green, blue)];
  if (found < 0) {
    const Color middle{(red & ~3) + 2, (green & ~3) + 2, (blue & ~3) + 2};
    const auto gap = [&](const Color& color) { return distance(color, middle); };
    found = static_cast<std::int16_t>(std::ranges::min_element(colors_, {}, gap) - colors_.begin());
  }
  return found;
}

void Palette::refit(const Frame& frame) {
  std::vector<Mass> masses = histogram(frame);
  const auto error = [&] {
    double sum = 0;
    for (const Mass& mass : masses) {
      const Color color = mass.color();
      sum += mass.count * distance(color, colors_[nearest(color[0], color[1], color[2])]);
    }
    return sum / static_cast<double>(frame.size.pixels());
  };
  if (!colors_.empty() && error() <= 1.25 * error_ + 1) return;
  colors_ = fit(masses);
  nearest_.assign(cells, -1);
  error_ = error();
}

void Palette::quantize(const Frame& frame, Frame::Plane indices, std::span<std::uint32_t, 256> table) {
  if (quantize_exactly(frame, indices, table)) return;
  refit(frame);
  std::ranges::fill(table, entry_of(0, 0, 0));
  std::ranges::transform(colors_, table.begin(), [](const Color& c) { return entry_of(c[0], c[1], c[2]); });
  table[fitted_colors] = transparent;

  // An ordered dither as strong as the palette's error hides the bands, and stays put from frame to frame.
  constexpr std::array bayer{0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
  std::array<int, 16> nudges{};
  const double strength = std::min(std::sqrt(error_), 8.0) / 8;
  std::ranges::transform(bayer, nudges.begin(),
                         [&](int rank) { return int(std::lround((rank - 7.5) * strength)); });
  for (int y = 0; y < frame.size.height; ++y) {
    const std::uint8_t* pixel = frame.row(y);
    for (int x = 0; x < frame.size.width; ++x, pixel += 4) {
      const auto nudged = [&](int channel) {
        return std::clamp(pixel[channel] + nudges[y % 4 * 4 + x % 4], 0, 255);
      };
      indices.data[y * indices.stride + x] =
          is_opaque(pixel) ? nearest(nudged(0), nudged(1), nudged(2)) : fitted_colors;
    }
  }
}

}  // namespace halation::av
