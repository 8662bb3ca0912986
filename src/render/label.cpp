#include "render/label.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

asm(".pushsection .rodata\n"
    ".global halation_label_font\n"
    ".hidden halation_label_font\n"
    "halation_label_font: .incbin \"" HALATION_LABEL_FONT
    "\"\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const unsigned char halation_label_font[];

namespace halation {
namespace {

std::vector<int> code_points(std::string_view text) {
  std::vector<int> points;
  for (const unsigned char byte : text) {
    const int leading_ones = std::countl_one(byte);
    const int bits = byte & (0x7F >> leading_ones);
    if (leading_ones == 1 && !points.empty()) {
      points.back() = (points.back() & 0x7FFF) << 6 | bits;
    } else {
      points.push_back(bits);
    }
  }
  return points;
}

int advance(const stbtt_fontinfo& font, int point) {
  int units = 0;
  stbtt_GetCodepointHMetrics(&font, point, &units, nullptr);
  return units;
}

}  // namespace

void draw_label(const Frame& canvas, int left, int top, Size box, std::string_view text) {
  stbtt_fontinfo font;
  stbtt_InitFont(&font, halation_label_font, 0);
  const std::vector<int> points = code_points(text);
  float length = 1;
  for (const int point : points) length += advance(font, point);
  const float full_scale = stbtt_ScaleForPixelHeight(&font, 0.7F * box.height);
  const float scale = std::clamp((box.width - 2) / length, 0.55F * full_scale, full_scale);

  const int baseline = box.height * 7 / 10;
  float pen = 1;
  for (const int point : points) {
    int width = 0;
    int height = 0;
    int x0 = 0;
    int y0 = 0;
    const std::unique_ptr<unsigned char, void (*)(unsigned char*)> coverage(
        stbtt_GetCodepointBitmapSubpixel(&font, scale, scale, pen - std::floor(pen), 0, point, &width,
                                         &height, &x0, &y0),
        [](unsigned char* bitmap) { stbtt_FreeBitmap(bitmap, nullptr); });
    x0 += static_cast<int>(pen);
    y0 += baseline;
    for (int y = std::max(y0, 0); y < std::min(y0 + height, box.height); ++y) {
      for (int x = std::max(x0, 0); x < std::min(x0 + width, box.width); ++x) {
        const int ink = coverage.get()[(y - y0) * width + x - x0];
        std::uint8_t* pixel = canvas.row(top + y) + 3 * (left + x);
        for (int channel = 0; channel < 3; ++channel) pixel[channel] += (255 - pixel[channel]) * ink / 255;
      }
    }
    pen += scale * advance(font, point);
  }
}

}  // namespace halation
