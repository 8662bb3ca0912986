#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>

#include <algorithm>
#include <cstring>

#include "media/still/codecs.h"
#include "media/still/color_profile.h"
#include "media/still/exr_layers.h"
#include "media/still/pixels.h"

namespace halation {
namespace {

/// What Blender writes for the background. Infinity would be cleaned away as a fault.
constexpr float far_depth = 1e10F;
/// A multiple of every compression's block of rows, so that no block is decoded twice.
constexpr int band_rows = 256;

class MemoryStream : public Imf::IStream {
 public:
  explicit MemoryStream(std::string_view bytes) : Imf::IStream("EXR"), bytes_(bytes) {}

  bool read(char* out, int count) override {
    if (at_ > bytes_.size() || std::size_t(count) > bytes_.size() - at_)
      throw Iex::InputExc("It ends early.");
    at_ += bytes_.copy(out, count, at_);
    return at_ < bytes_.size();
  }
  std::uint64_t tellg() override { return at_; }
  void seekg(std::uint64_t position) override { at_ = position; }

 private:
  std::string_view bytes_;
  std::uint64_t at_ = 0;
};

struct OpenFile {
  explicit OpenFile(std::string_view bytes) : stream(bytes), file(stream, 0, false) {}

  MemoryStream stream;
  Imf::MultiPartInputFile file;
};

Size size_of(const Imath::Box2i& window) {
  return checked_size(std::int64_t{window.max.x} - window.min.x + 1,
                      std::int64_t{window.max.y} - window.min.y + 1);
}

std::vector<ExrPart> parts_of(const Imf::MultiPartInputFile& file) {
  std::vector<ExrPart> parts(file.parts());
  for (int i = 0; i < file.parts(); ++i) {
    const Imf::Header& header = file.header(i);
    if (header.hasName()) parts[i].name = header.name();
    if (header.hasView()) parts[i].view = header.view();
    if (Imf::hasMultiView(header)) parts[i].views = Imf::multiView(header);
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
      parts[i].channels.emplace_back(channel.name());
    }
  }
  return parts;
}

/// Where OpenEXR finds channel `index` of `frame`, which covers `window`.
Imf::Slice slice_of(const Frame& frame, int index, const Imath::Box2i& window) {
  return Imf::Slice::Make(frame.format.type == SampleType::f32 ? Imf::FLOAT : Imf::HALF,
                          frame.row(0) + index * frame.format.sample_bytes(), window,
                          frame.format.pixel_bytes(), frame.planes[0].stride);
}

/// A layer's pixels over its part's data window.
struct Reading {
  const ExrLayer* layer;
  Frame frame;
};

/// Only OpenEXR's RGBA interface rebuilds colour from luminance and subsampled chroma.
void read_luminance_chroma(std::string_view bytes, const Reading& reading) {
  if (reading.layer->part != 0)
    throw Unsupported("only an EXR's first part may have subsampled colour. Save it as RGB.");
  const std::string& luminance = reading.layer->channels[0];
  MemoryStream stream(bytes);
  Imf::RgbaInputFile file(stream, luminance.substr(0, std::max<std::size_t>(luminance.size(), 2) - 2), 0);
  const Imath::Box2i window = file.dataWindow();
  const Frame& frame = reading.frame;
  std::vector<Imf::Rgba> row(frame.size.width);
  file.setFrameBuffer(row.data() - window.min.x, 1, 0);
  for (int y = 0; y < frame.size.height; ++y) {
    file.readPixels(window.min.y + y);
    auto* out = frame.row<float>(y);
    for (const Imf::Rgba& pixel : row) {
      out = std::copy_n(std::array<float, 4>{pixel.r, pixel.g, pixel.b, pixel.a}.begin(),
                        frame.format.channels(), out);
    }
  }
}

/// Reads layers of one part together, since they are compressed together. Each band opens the file for
/// itself.
void read_together(std::string_view bytes, const Imath::Box2i& window, const std::vector<Reading>& readings) {
  Imf::FrameBuffer buffer;
  for (const auto& [layer, frame] : readings) {
    for (std::size_t c = 0; c < layer->channels.size(); ++c)
      buffer.insert(layer->channels[c], slice_of(frame, c, window));
    if (frame.format.alpha) buffer.insert(layer->alpha, slice_of(frame, frame.format.channels() - 1, window));
  }
  for_each_in_parallel((window.max.y - window.min.y) / band_rows + 1, [&](int band) {
    OpenFile open(bytes);
    Imf::InputPart part(open.file, readings[0].layer->part);
    part.setFrameBuffer(buffer);
    const int top = window.min.y + band * band_rows;
    part.readPixels(top, std::min(window.max.y, top + band_rows - 1));
  });
}

void fill(const Frame& frame, float value) {
  std::fill_n(frame.row<float>(0), frame.size.pixels() * frame.format.channels(), value);
}

/// The display window's share of `data`, with `outside` where there is none.
Frame displayed(const Frame& data, const Imf::Header& header, float outside) {
  const Imath::Box2i& from = header.dataWindow();
  const Imath::Box2i& to = header.displayWindow();
  if (from == to) return data;
  Frame frame = Frame::allocate(size_of(to), data.format);
  fill(frame, outside);
  const std::size_t pixel_bytes = data.format.pixel_bytes();
  const int left = std::max(from.min.x, to.min.x);
  const int right = std::min(from.max.x, to.max.x);
  for (int y = std::max(from.min.y, to.min.y); y <= std::min(from.max.y, to.max.y) && left <= right; ++y) {
    std::memcpy(frame.row(y - to.min.y) + (left - to.min.x) * pixel_bytes,
                data.row(y - from.min.y) + (left - from.min.x) * pixel_bytes,
                (right - left + 1) * pixel_bytes);
  }
  return frame;
}

void convert_primaries(const Frame& frame, const Imf::Header& header) {
  if (frame.format.model != ColorModel::rgb || !Imf::hasChromaticities(header)) return;
  const Imf::Chromaticities& c = Imf::chromaticities(header);
  convert_to_bt709(frame, {c.red.x, c.red.y, c.green.x, c.green.y, c.blue.x, c.blue.y, c.white.x, c.white.y});
}

/// Some programs leave alpha at zero throughout. EXR's premultiplied colour still shows then; straight would
/// not.
Frame without_unused_alpha(const Frame& frame) {
  if (!frame.format.alpha) return frame;
  const int colours = frame.format.channels() - 1;
  bool lit = false;
  const float* end = frame.row<float>(frame.size.height);
  for (const float* pixel = frame.row<float>(0); pixel < end; pixel += colours + 1) {
    if (pixel[colours] != 0) return frame;
    lit = lit || *std::max_element(pixel, pixel + colours) > 0;
  }
  return lit ? repacked(frame, interleaved_format(colours, SampleType::f32)) : frame;
}

/// Compositors leave depth at zero where nothing was drawn, which would put the background at the lens.
void push_back_empty_pixels(const Frame& depth, const Frame& picture) {
  if (!picture.format.alpha || depth.size != picture.size) return;
  const int channels = picture.format.channels();
  for (std::int64_t i = 0; i < depth.size.pixels(); ++i) {
    float& distance = depth.row<float>(0)[i * depth.format.channels()];
    if (distance == 0 && picture.row<float>(0)[i * channels + channels - 1] == 0) distance = far_depth;
  }
}

Decoded read_layers(std::string_view bytes, const ReadOptions& options) {
  const OpenFile open(bytes);
  const ExrSelection selection = select_exr_layers(parts_of(open.file), options);
  const auto same_pixels = [&](const ExrLayer& layer) {
    return layer.part == selection.picture.part &&
           std::ranges::count(selection.picture.channels, layer.channels[0]) +
                   std::ranges::count(layer.channels, selection.picture.channels[0]) >
               0;
  };

  // The picture is the last. A channel can be read into only one place at a time.
  std::vector<Reading> readings;
  for (const auto& [pass, layer] : selection.passes) readings.push_back({&layer});
  readings.push_back({&selection.picture});
  std::map<std::pair<int, bool>, std::vector<Reading>> batches;
  for (Reading& reading : readings) {
    const ExrLayer& layer = *reading.layer;
    const Imf::Header& header = open.file.header(layer.part);
    size_of(header.displayWindow());
    const int channels = (layer.channels.size() == 1 ? 1 : 3) + (layer.alpha.empty() ? 0 : 1);
    reading.frame =
        Frame::allocate(size_of(header.dataWindow()), interleaved_format(channels, SampleType::f32));
    if (layer.channels.size() == 2) fill(reading.frame, 0);
    if (layer.luminance_chroma) {
      read_luminance_chroma(bytes, reading);
    } else {
      batches[{layer.part, &layer != &selection.picture && same_pixels(layer)}].push_back(reading);
    }
  }
  for (const auto& [key, batch] : batches)
    read_together(bytes, open.file.header(key.first).dataWindow(), batch);

  Decoded decoded;
  for (auto& [layer, data] : readings) {
    const Imf::Header& header = open.file.header(layer->part);
    const bool is_picture = layer == &selection.picture;
    const bool is_color = is_picture ? !options.as_data && layer->role != "normal"
                                     : layer->role == "sky" || layer->role == "albedo";
    if (is_color) {
      data = without_unused_alpha(data);
      unpremultiply(data);
      convert_primaries(data, header);
    }
    (is_picture ? decoded.frame : decoded.passes[layer->role]) =
        displayed(data, header, layer->role == "depth" ? far_depth : 0);
  }
  if (const auto depth = decoded.passes.find("depth"); depth != decoded.passes.end()) {
    push_back_empty_pixels(depth->second, decoded.frame);
  }
  return decoded;
}

/// What the file stores: premultiplied, and as halves in a u16 frame when that loses nothing.
Frame stored_pixels(const Frame& frame) {
  const int channels = frame.format.channels();
  Frame floats = Frame::allocate(frame.size, frame.format);
  for (int y = 0; y < frame.size.height; ++y) copy_row(frame, y, frame.format, floats.row(y));
  auto* const begin = floats.row<float>(0);
  float* const end = begin + frame.size.pixels() * channels;
  for (float* pixel = begin; pixel < end && frame.format.alpha; pixel += channels) {
    for (int c = 0; c < channels - 1; ++c) pixel[c] *= pixel[channels - 1];
  }
  if (!std::all_of(begin, end, [](float value) { return Imath::half(value) == value; })) return floats;
  Frame halves = Frame::allocate(frame.size, interleaved_format(channels, SampleType::u16));
  std::transform(begin, end, halves.row<std::uint16_t>(0),
                 [](float value) { return Imath::half(value).bits(); });
  return halves;
}

}  // namespace

Decoded decode_exr(std::string_view bytes, const ReadOptions& options) {
  try {
    return read_layers(bytes, options);
  } catch (const Iex::BaseExc& error) {
    // OpenEXR starts with the name that it was given for the stream.
    std::string_view cause = error.what();
    if (const std::size_t name = cause.rfind("\"EXR\". "); name != std::string_view::npos)
      cause.remove_prefix(name + 7);
    if (cause.ends_with('.')) cause.remove_suffix(1);
    throw Damaged(cause.ends_with("It ends early") ? ends_early : std::string(cause));
  }
}

std::string encode_exr(const Frame& frame) {
  const Frame stored = stored_pixels(frame);
  Imf::Header header(frame.size.width, frame.size.height);
  Imf::FrameBuffer buffer;
  const std::string_view names = frame.format.model == ColorModel::grey ? "YA" : "RGBA";
  for (int c = 0; c < frame.format.channels(); ++c) {
    const Imf::Slice slice = slice_of(stored, c, header.dataWindow());
    header.channels().insert(std::string(1, names[c]), Imf::Channel(slice.type));
    buffer.insert(std::string(1, names[c]), slice);
  }
  Imf::StdOSStream stream;
  {
    Imf::OutputFile file(stream, header, 0);
    file.setFrameBuffer(buffer);
    file.writePixels(frame.size.height);
  }
  return stream.str();
}

}  // namespace halation
