#include "compare/html_report.h"

#include <fmt/core.h>

#include <algorithm>

#include "compare/heat_map.h"
#include "compare/mask.h"
#include "media/still/still.h"
#include "page_template.h"
#include "preset/renderer.h"

namespace halation {
namespace {

constexpr std::string_view data_marker = "<!-- data -->";
constexpr Size largest_picture{4096, 2304};
constexpr Size detail{64, 48};
constexpr int overview_side = 288;
constexpr int overview_quality = 60;

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
    unsigned group = 0;
    for (std::size_t i = 0; i < count; ++i) group |= std::uint8_t(bytes[at + i]) << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i) text += i <= count ? digits[group >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

/// The part of `frame` in `area`, which starts within it.
Frame cropped(const Frame& frame, const Rect& area) {
  const Rect part = area.within(frame.size);
  Frame view = frame;
  view.size = {part.width, part.height};
  view.planes[0].data = frame.row(part.y) + part.x * frame.format.pixel_bytes();
  return view;
}

/// As much as fits in `most`, around the worst pixel.
Rect window(const Result& result, Size most) {
  if (!result.figures) return {0, 0, most.width, most.height};
  const Size size = result.evidence.actual->size;
  const auto start = [](int centre, int length, int side) {
    return std::max(0, std::min(centre - length / 2, side - length));
  };
  return {start(result.figures->worst_x, most.width, size.width),
          start(result.figures->worst_y, most.height, size.height), most.width, most.height};
}

/// The whole of `frame` as a small JPEG.
std::string overview(const Frame& frame) {
  const int longer = std::max(frame.size.width, frame.size.height);
  const auto reduced = [&](int side) { return std::clamp(side * overview_side / longer, 1, side); };
  Renderer renderer(Look(), {.size = {reduced(frame.size.width), reduced(frame.size.height)}});
  return encode_still(renderer.render(frame, PixelFormat::rgb()), StillFormat::jpeg,
                      {.quality = overview_quality});
}

/// Elements that the browser skips over until the script asks for their text.
std::string picture_elements(std::size_t index, std::string_view side, const Frame& frame, const Rect& area) {
  const Frame part = cropped(convert(frame, PixelFormat::rgb(SampleType::u8, frame.format.alpha)), area);
  std::string elements = fmt::format(
      R"(<script type="text/plain" id="{}-{}" data-x="{}" data-y="{}" data-width="{}" data-height="{}">{}</script>)",
      side, index, area.x, area.y, frame.size.width, frame.size.height,
      base64(encode_still(part, StillFormat::png)));
  if (part.size != frame.size) {
    elements += fmt::format(R"(<script type="text/plain" id="{}-{}-overview">{}</script>)", side, index,
                            base64(overview(frame)));
  }
  return elements + "\n";
}

}  // namespace

HtmlReport::HtmlReport(Write write, std::size_t budget) : write_(std::move(write)), budget_(budget) {
  write_(page_template.substr(0, page_template.find(data_marker)));
}

void HtmlReport::add(std::size_t index, const Result& result) {
  const Evidence& evidence = result.evidence;
  const bool whole = whole_bytes_ < budget_;
  if (detail_bytes_ >= 2 * budget_) return;

  const Rect area = window(result, whole ? largest_picture : detail);
  std::string elements;
  if (evidence.actual) elements += picture_elements(index, "actual", *evidence.actual, area);
  if (evidence.expected) elements += picture_elements(index, "expected", *evidence.expected, area);
  if (evidence.is_comparable()) elements += picture_elements(index, "heat", heat_map(evidence), area);
  (whole ? whole_bytes_ : detail_bytes_) += elements.size();
  write_(elements);
}

void HtmlReport::finish(const Report& report) {
  std::string data = R"(<script type="application/json" id="report">)";
  // Without a literal "<", no name can close the element.
  for (const char letter : json_report(report)) data += letter == '<' ? "\\u003c" : std::string(1, letter);
  write_(data + "</script>");
  write_(page_template.substr(page_template.find(data_marker) + data_marker.size()));
}

}  // namespace halation
