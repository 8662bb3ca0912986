#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "kernels/png_filter.h"
#include "media/still/codecs.h"
#include "media/still/orientation.h"
#include "media/still/png_chunks.h"

namespace halation {
namespace {

/// Rows are inflated this many at a time, so that they are still in the cache when they are unfiltered.
constexpr int band_rows = 32;
constexpr std::size_t max_surplus_bytes = 512 << 10;
constexpr std::size_t max_profile_bytes = 16 << 20;

/// Inflates one zlib stream that lies in several pieces.
class Inflater {
 public:
  explicit Inflater(std::span<const std::string_view> pieces) : pieces_(pieces) {
    isal_inflate_init(state_.get());
    state_->crc_flag = ISAL_ZLIB;
  }

  /// Gives fewer than `count` bytes only at the end of the stream, whose checksum it has then verified.
  std::size_t read(std::uint8_t* out, std::size_t count) {
    state_->next_out = out;
    state_->avail_out = count;
    while (state_->avail_out > 0 && state_->block_state != ISAL_BLOCK_FINISH) {
      if (state_->avail_in == 0 && !pieces_.empty()) {
        state_->next_in = const_cast<std::uint8_t*>(data_of(pieces_.front()));
        state_->avail_in = pieces_.front().size();
        pieces_ = pieces_.subspan(1);
      }
      if (isal_inflate(state_.get()) != ISAL_DECOMP_OK) throw Damaged("its compressed data is corrupt");
      const bool starved = state_->avail_in == 0 && state_->avail_out > 0 && pieces_.empty();
      if (starved && state_->block_state != ISAL_BLOCK_FINISH) throw Damaged(ends_early);
    }
    return count - state_->avail_out;
  }

 private:
  std::span<const std::string_view> pieces_;
  std::unique_ptr<inflate_state> state_ = std::make_unique<inflate_state>();
};

/// The pixels of one interlacing pass.
struct Grid {
  int x, y, step_x, step_y;
};
constexpr std::array<Grid, 1> every_pixel{{{0, 0, 1, 1}}};
constexpr std::array<Grid, 7> adam7{
    {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}};

/// Turns stored rows into a frame's pixels.
class RowExpander {
 public:
  explicit RowExpander(const PngChunks& png) : png_(png) {
    const bool keyed = !png.transparency.empty();
    format_ = interleaved_format((png.indexed ? 3 : png.channels) + (keyed ? 1 : 0),
                                 png.depth == 16 ? SampleType::u16 : SampleType::u8);
    for (int c = 0; keyed && !png.indexed && c < png.channels; ++c)
      key_[c] = big_endian(png.transparency, 2 * c, 2);
    if (png.indexed) {
      for (std::size_t i = 0; i < png.palette.size() / 3; ++i) {
        std::memcpy(table_[i].data(), &png.palette[3 * i], 3);
        table_[i][3] = i < png.transparency.size() ? png.transparency[i] : 255;
      }
      table_size_ = png.palette.size() / 3;
    } else if (png.depth < 8) {
      table_size_ = 1 << png.depth;
      for (int i = 0; i < table_size_; ++i) {
        table_[i] = {std::uint8_t(i * 255 / (table_size_ - 1)), std::uint8_t(i == key_[0] ? 0 : 255)};
      }
    }
  }

  const PixelFormat& format() const { return format_; }

  /// Writes `count` pixels, `step` pixels apart.
  void expand(const std::uint8_t* in, int count, std::uint8_t* out, int step) const {
    if (table_size_ > 0) {
      constexpr std::array by_channels{&RowExpander::look_up<1>, &RowExpander::look_up<2>,
                                       &RowExpander::look_up<3>, &RowExpander::look_up<4>};
      (this->*by_channels[format_.channels() - 1])(in, count, out, step);
    } else if (png_.depth == 16) {
      copy_samples(in, count, reinterpret_cast<std::uint16_t*>(out), step);
    } else if (step > 1 || !png_.transparency.empty()) {
      copy_samples(in, count, out, step);
    } else {
      std::memcpy(out, in, std::size_t(count) * png_.channels);
    }
  }

 private:
  template <int channels>
  void look_up(const std::uint8_t* in, int count, std::uint8_t* out, int step) const {
    const int depth = png_.depth;
    int highest = 0;
    for (int bit = 0; bit < count * depth; bit += depth, out += step * channels) {
      const int index = in[bit >> 3] >> (8 - depth - (bit & 7)) & ((1 << depth) - 1);
      highest = std::max(highest, index);
      std::memcpy(out, table_[index].data(), channels);
    }
    if (highest >= table_size_) throw Damaged("a pixel lies outside its palette");
  }

  template <class Sample>
  void copy_samples(const std::uint8_t* in, int count, Sample* out, int step) const {
    const int channels = png_.channels;
    const int out_channels = format_.channels();
    for (int x = 0; x < count; ++x, out += step * out_channels) {
      for (int c = 0; c < channels; ++c, in += sizeof(Sample))
        out[c] = sizeof(Sample) == 2 ? in[0] << 8 | in[1] : in[0];
      if (out_channels > channels)
        out[channels] = std::equal(out, out + channels, key_.begin()) ? 0 : Sample(0xffff);
    }
  }

  const PngChunks& png_;
  PixelFormat format_;
  std::array<int, 3> key_{};
  std::array<std::array<std::uint8_t, 4>, 256> table_{};
  int table_size_ = 0;
};

void read_grid(const PngChunks& png, Grid grid, Inflater& inflater, const RowExpander& expander,
               const Frame& frame) {
  const int columns = (png.size.width - grid.x + grid.step_x - 1) / grid.step_x;
  const int rows = (png.size.height - grid.y + grid.step_y - 1) / grid.step_y;
  if (columns == 0 || rows == 0) return;
  const std::size_t pixel_bits = std::size_t(png.channels) * png.depth;
  const std::size_t bytes = (columns * pixel_bits + 7) / 8;
  std::vector<std::uint8_t> stored(band_rows * (bytes + 1) + png_row_slack);
  // A band's rows, after the one above it.
  std::vector<std::uint8_t> plain((band_rows + 1) * (bytes + png_row_slack));
  const auto plain_row = [&](int index) { return &plain[index * (bytes + png_row_slack)]; };
  std::vector<PngRow> band;
  for (int first = 0; first < rows; first += band_rows) {
    const int count = std::min(band_rows, rows - first);
    if (inflater.read(stored.data(), count * (bytes + 1)) < count * (bytes + 1))
      throw Damaged("it has too few pixels");
    band.clear();
    for (int i = 0; i < count; ++i) {
      const std::uint8_t* const row = &stored[i * (bytes + 1)];
      const auto filter = static_cast<PngFilter>(*row);
      if (filter > PngFilter::paeth) throw Damaged("a row has an unknown filter");
      band.push_back({filter, row + 1, plain_row(i), plain_row(i + 1), bytes, (pixel_bits + 7) / 8});
    }
    unfilter_png_rows(band);
    for (int y = grid.y + first * grid.step_y; const PngRow& row : band) {
      expander.expand(row.out, columns, frame.row(y) + grid.x * frame.format.pixel_bytes(), grid.step_x);
      y += grid.step_y;
    }
    std::memcpy(plain_row(0), band.back().out, bytes);
  }
}

/// What is left of a stream.
std::string drain(Inflater& inflater, std::size_t limit) {
  std::string rest;
  std::array<std::uint8_t, 4096> piece;
  while (const std::size_t count = inflater.read(piece.data(), piece.size())) {
    rest.append(piece.begin(), piece.begin() + count);
    if (rest.size() > limit) throw Damaged("it holds far more data than it declares");
  }
  return rest;
}

std::string inflate_profile(std::string_view chunk) {
  const std::size_t name_end = chunk.find('\0');
  if (name_end == std::string_view::npos || name_end + 2 >= chunk.size()) return {};
  const std::array pieces{chunk.substr(name_end + 2)};
  Inflater inflater(pieces);
  return drain(inflater, max_profile_bytes);
}

/// HDR and wide-gamut screenshots name their colours by H.273 code points, which outrank a profile.
bool describe_by_code_points(std::string_view points, PixelFormat& format) {
  if (points.size() != 4) return false;
  const int primaries = data_of(points)[0];
  const int transfer = data_of(points)[1];
  const bool is_display = transfer == 1 || transfer == 13;
  if ((primaries != 1 && primaries != 9 && primaries != 12) ||
      (!is_display && transfer != 16 && transfer != 18)) {
    return false;
  }
  if (primaries != 1) format.primaries = primaries == 9 ? Primaries::bt2020 : Primaries::display_p3;
  if (!is_display) format.transfer = transfer == 16 ? Transfer::pq : Transfer::hlg;
  return true;
}

}  // namespace

Decoded decode_png(std::string_view bytes) {
  const PngChunks png = read_png_chunks(bytes);
  const RowExpander expander(png);
  Decoded decoded{.frame = Frame::allocate(png.size, expander.format()),
                  .orientation = exif_orientation(png.exif)};
  Inflater inflater(png.data);
  for (const Grid grid : png.interlaced ? std::span<const Grid>(adam7) : every_pixel) {
    read_grid(png, grid, inflater, expander, decoded.frame);
  }
  drain(inflater, max_surplus_bytes);
  if (!describe_by_code_points(png.code_points, decoded.frame.format)) {
    decoded.icc_profile = inflate_profile(png.icc_profile);
  }
  return decoded;
}

}  // namespace halation
