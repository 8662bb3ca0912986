#include "engine/byte_filter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "kernels/byte_blur.h"

namespace halation {
namespace {

struct Blur {
  int source = 0;
  int channels = 0;
  std::vector<std::int16_t> across;
  std::vector<std::int16_t> down;

  bool operator==(const Blur&) const = default;
};

class ByteFilter final : public Stage {
 public:
  ByteFilter(Blur blur, Size of)
      : blur_(std::move(blur)), margin_(round_up(blur_.channels * int(blur_.across.size()), 32)) {
    size = of;
    cost = float(blur_.across.size() + blur_.down.size()) * float(blur_.channels);
    scratch_bytes = row_bytes() + 2 * blur_.down.size() * sizeof(void*);
  }

  void run(const StageContext& context, int y) const override {
    const int channels = blur_.channels;
    const Frame& source = *context.sources[blur_.source];
    auto* const rows = reinterpret_cast<const std::uint8_t**>(context.scratch + row_bytes());
    for (int i = 0; i + 1 < 2 * std::ssize(blur_.down); ++i) {
      rows[i] = source.row(std::clamp(y + (i % 2 == 0 ? i / 2 : -(i + 1) / 2), 0, size.height - 1));
    }
    auto* const row = reinterpret_cast<std::int16_t*>(context.scratch) + margin_;
    const int count = size.width * channels;
    blur_bytes_down(rows, blur_.down, row, count);
    for (int i = 0; i < margin_; ++i) {
      row[-1 - i] = row[channels - 1 - i];
      row[count + i] = row[count + i - channels];
    }
    std::uint8_t* const out = context.target->row(y);
    blur_bytes_across(row, channels, blur_.across, out, count);
    // The result is opaque whatever the source's alpha was.
    for (int i = 3; i < count && channels == 4; i += 4) out[i] = 255;
  }

  std::string describe() const override {
    return fmt::format("8-bit blur, {} taps", 2 * blur_.across.size() - 1);
  }

 private:
  std::size_t row_bytes() const {
    return round_up(size.width * blur_.channels + 2 * margin_) * sizeof(std::int16_t);
  }

  Blur blur_;
  int margin_;
};

/// The fixed-point half of a symmetric kernel that has no negative weight and sums to 1.
std::optional<std::vector<std::int16_t>> fixed_point(const AxisMap* map) {
  if (map == nullptr || map->taps % 2 == 0 ||
      *map != AxisMap::convolution(map->size, {map->weights.rbegin(), map->weights.rend()})) {
    return std::nullopt;
  }
  constexpr int one = 32768;
  std::vector<std::int16_t> half = {0};
  int rest = one;
  for (const float weight : std::span(map->weights).subspan(map->taps / 2 + 1)) {
    if (weight < 0 || weight > 0.5F) return std::nullopt;
    rest -= 2 * half.emplace_back(static_cast<std::int16_t>(std::lround(weight * one)));
  }
  if (rest < 0 || std::abs(float(rest) - map->weights[map->taps / 2] * one) > float(map->taps))
    return std::nullopt;
  half[0] = static_cast<std::int16_t>(std::min(rest, one - 1));
  return half;
}

std::optional<Blur> as_blur(const Graph& graph, Value value, int channel, Size size) {
  if (value.is_constant() || !graph.node(value.node()).is_plain_read()) return std::nullopt;
  const Stage* const second = graph.producer(graph.node(value.node()).subject);
  const auto across = fixed_point(second != nullptr ? second->filter(Axis::across) : nullptr);
  const Stage* const first = across ? graph.producer(second->inputs[0].plane) : nullptr;
  const auto down = fixed_point(first != nullptr ? first->filter(Axis::down) : nullptr);
  if (!down) return std::nullopt;
  const Plane& plane = graph.planes()[first->inputs[0].plane];
  if (plane.size != size || plane.values.empty() || graph.node(plane.values[0]).kind != Node::Kind::unpack)
    return std::nullopt;
  const SourceChannel& source = graph.channel(graph.node(plane.values[0]));
  return source.layout.type == SampleType::u8 && source.layout.channel == channel
             ? std::optional(Blur{source.source, source.layout.channels, *across, *down})
             : std::nullopt;
}

}  // namespace

bool pack_blurred_bytes(Graph& graph, const Color& color, Size size, int channels) {
  const std::optional<Blur> blur = as_blur(graph, color.r, 0, size);
  if (!blur || blur->source != 0 || blur->channels != channels || blur != as_blur(graph, color.g, 1, size) ||
      blur != as_blur(graph, color.b, 2, size))
    return false;
  graph.pack(std::make_unique<ByteFilter>(*blur, size));
  return true;
}

}  // namespace halation
