#include "media/still/color_profile.h"

#include <lcms2.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "media/still/pixels.h"

namespace halation {
namespace {

template <auto release>
struct Releaser {
  void operator()(auto* handle) const { release(handle); }
};
using Profile = std::unique_ptr<void, Releaser<cmsCloseProfile>>;
using Transform = std::unique_ptr<void, Releaser<cmsDeleteTransform>>;
using Curve = std::unique_ptr<cmsToneCurve, Releaser<cmsFreeToneCurve>>;

constexpr Chromaticities bt709{0.64, 0.33, 0.30, 0.60, 0.15, 0.06, 0.3127, 0.3290};

Profile open_profile(std::string_view bytes, cmsColorSpaceSignature space) {
  Profile profile(bytes.empty() ? nullptr : cmsOpenProfileFromMem(bytes.data(), bytes.size()));
  if (profile && cmsGetColorSpace(profile.get()) != space) profile.reset();
  return profile;
}

Profile srgb_profile(bool grey) {
  Profile srgb(cmsCreate_sRGBProfile());
  if (!grey) return srgb;
  const auto* curve = static_cast<const cmsToneCurve*>(cmsReadTag(srgb.get(), cmsSigGreenTRCTag));
  return Profile(cmsCreateGrayProfile(cmsD50_xyY(), curve));
}

Profile linear_profile(const Chromaticities& xy) {
  const cmsCIExyYTRIPLE primaries{{xy[0], xy[1], 1}, {xy[2], xy[3], 1}, {xy[4], xy[5], 1}};
  const cmsCIExyY white{xy[6], xy[7], 1};
  const Curve line(cmsBuildGamma(nullptr, 1));
  const std::array curves{line.get(), line.get(), line.get()};
  return Profile(cmsCreateRGBProfile(&white, &primaries, curves.data()));
}

cmsUInt32Number layout_of(const PixelFormat& format) {
  const bool grey = format.model == ColorModel::grey;
  return COLORSPACE_SH(grey ? PT_GRAY : PT_RGB) | CHANNELS_SH(grey ? 1 : 3) | EXTRA_SH(format.alpha ? 1 : 0) |
         BYTES_SH(format.sample_bytes());
}

/// Null if either profile is null or unusable. Without its cache, a transform may be shared by threads.
Transform make_transform(const Profile& from, cmsUInt32Number from_layout, const Profile& to,
                         cmsUInt32Number to_layout, cmsUInt32Number flags = 0) {
  if (!from || !to) return nullptr;
  return Transform(cmsCreateTransform(from.get(), from_layout, to.get(), to_layout, INTENT_PERCEPTUAL,
                                      flags | cmsFLAGS_NOCACHE));
}

void apply(const Transform& transform, const Frame& from, const Frame& to) {
  for_each_in_parallel(from.size.height, [&](int y) {
    cmsDoTransform(transform.get(), from.row(y), to.row(y), from.size.width);
  });
}

/// Whether a spread of colours comes through within a level. The many sRGB profiles in use differ that much.
bool looks_the_same(const Profile& from, const Profile& to, bool grey) {
  const cmsUInt32Number layout = grey ? TYPE_GRAY_8 : TYPE_RGB_8;
  const Transform transform = make_transform(from, layout, to, layout, cmsFLAGS_NOOPTIMIZE);
  if (!transform) return true;
  std::vector<std::uint8_t> probe;
  for (int level = 0; level < 256; level += 5) probe.insert(probe.end(), 3, level);
  // Not the very edge of the gamut, where sRGB's steep start magnifies the rounding of a profile's matrix.
  constexpr std::array<std::uint8_t, 3> levels{32, 128, 240};
  for (int i = 0; i < 27; ++i) probe.insert(probe.end(), {levels[i % 3], levels[i / 3 % 3], levels[i / 9]});
  std::vector<std::uint8_t> result(probe.size());
  cmsDoTransform(transform.get(), probe.data(), result.data(), probe.size() / (grey ? 1 : 3));
  return std::ranges::equal(probe, result, [](int a, int b) { return std::abs(a - b) <= 1; });
}

}  // namespace

void convert_to_srgb(const Frame& frame, std::string_view icc_profile) {
  const bool grey = frame.format.model == ColorModel::grey;
  const Profile from = open_profile(icc_profile, grey ? cmsSigGrayData : cmsSigRgbData);
  if (!from || frame.format.type == SampleType::f32) return;
  const Profile to = srgb_profile(grey);
  if (looks_the_same(from, to, grey)) return;
  // The optimiser's coarse tables are good enough for 8 bits only.
  const cmsUInt32Number flags = frame.format.type == SampleType::u8 ? 0 : cmsFLAGS_NOOPTIMIZE;
  const cmsUInt32Number layout = layout_of(frame.format);
  if (const Transform transform = make_transform(from, layout, to, layout, flags))
    apply(transform, frame, frame);
}

Frame cmyk_to_srgb(const Frame& cmyk, std::string_view icc_profile) {
  Frame rgb = Frame::allocate(cmyk.size, PixelFormat::rgb());
  if (const Transform transform = make_transform(open_profile(icc_profile, cmsSigCmykData), TYPE_CMYK_8_REV,
                                                 srgb_profile(false), TYPE_RGB_8)) {
    apply(transform, cmyk, rgb);
    return rgb;
  }
  for_each_in_parallel(cmyk.size.height, [&](int y) {
    const std::uint8_t* in = cmyk.row(y);
    std::uint8_t* out = rgb.row(y);
    for (int x = 0; x < cmyk.size.width; ++x, in += 4) {
      for (int c = 0; c < 3; ++c) *out++ = (in[c] * in[3] + 127) / 255;
    }
  });
  return rgb;
}

void convert_to_bt709(const Frame& frame, const Chromaticities& from) {
  if (std::ranges::equal(from, bt709, [](double a, double b) { return std::abs(a - b) < 1e-3; })) return;
  const Transform transform =
      make_transform(linear_profile(from), TYPE_RGB_FLT, linear_profile(bt709), TYPE_RGB_FLT);
  if (!transform) return;
  // Little CMS adapts the white. What the three primaries become is the whole conversion, as a matrix.
  std::array<float, 9> matrix{1, 0, 0, 0, 1, 0, 0, 0, 1};
  cmsDoTransform(transform.get(), matrix.data(), matrix.data(), 3);
  for_each_in_parallel(frame.size.height, [&](int y) {
    auto* pixel = frame.row<float>(y);
    for (int x = 0; x < frame.size.width; ++x, pixel += frame.format.channels()) {
      const std::array rgb{pixel[0], pixel[1], pixel[2]};
      for (int c = 0; c < 3; ++c)
        pixel[c] = rgb[0] * matrix[c] + rgb[1] * matrix[3 + c] + rgb[2] * matrix[6 + c];
    }
  });
}

}  // namespace halation
