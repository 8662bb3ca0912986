#include "compare/definitions.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "support/frames.h"

namespace halation::test {
namespace {

using std::numbers::pi;
using Triple = std::array<double, 3>;

struct Plane {
  Size size;
  std::vector<double> values;

  Plane(Size extent, const std::function<double(int, int)>& value) : size(extent) {
    for (int i = 0; i < size.pixels(); ++i) values.push_back(value(i % size.width, i / size.width));
  }
  double at(int x, int y) const {
    return values[std::clamp(y, 0, size.height - 1) * size.width + std::clamp(x, 0, size.width - 1)];
  }
  double mean(int border = 0) const {
    double sum = 0;
    for (int y = border; y < size.height - border; ++y) {
      for (int x = border; x < size.width - border; ++x) sum += at(x, y);
    }
    return sum / ((size.width - 2 * border) * (size.height - 2 * border));
  }
  /// The kernel's positive weights are scaled to sum to one, and its negative ones to minus one.
  Plane filtered(int radius, const std::function<double(int, int)>& weight) const {
    const int side = 2 * radius + 1;
    Plane kernel({side, side}, [&](int x, int y) { return weight(x - radius, y - radius); });
    std::array<double, 2> sums{};
    for (const double tap : kernel.values) sums[tap < 0] += std::abs(tap);
    for (double& tap : kernel.values) tap /= sums[tap < 0];
    return {size, [&](int x, int y) {
              double sum = 0;
              for (int i = 0; i < side * side; ++i)
                sum += kernel.values[i] * at(x + i % side - radius, y + i / side - radius);
              return sum;
            }};
  }
};

constexpr double pixels_per_degree = 0.7 * 3840 / 0.7 * pi / 180;
constexpr Triple white = {0.95047, 1, 1.08883};

Triple relative_xyz(const Triple& c) {
  return {(0.4124564 * c[0] + 0.3575761 * c[1] + 0.1804375 * c[2]) / white[0],
          0.2126729 * c[0] + 0.7151522 * c[1] + 0.0721750 * c[2],
          (0.0193339 * c[0] + 0.1191920 * c[1] + 0.9503041 * c[2]) / white[2]};
}

Triple ycxcz(const Rgba& srgb) {
  const auto decode = [](double v) { return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4); };
  const auto [x, y, z] = relative_xyz({decode(srgb[0]), decode(srgb[1]), decode(srgb[2])});
  return {116 * y - 16, 500 * (x - y), 200 * (y - z)};
}

Triple clamped_rgb(const Triple& opponent) {
  const double y = (opponent[0] + 16) / 116;
  const double x = (y + opponent[1] / 500) * white[0];
  const double z = (y - opponent[2] / 200) * white[2];
  return {std::clamp(3.2404542 * x - 1.5371385 * y - 0.4985314 * z, 0.0, 1.0),
          std::clamp(-0.9692660 * x + 1.8760108 * y + 0.0415560 * z, 0.0, 1.0),
          std::clamp(0.0556434 * x - 0.2040259 * y + 1.0572252 * z, 0.0, 1.0)};
}

double colour_distance(const Triple& first, const Triple& second) {
  const auto hunt_lab = [](const Triple& rgb) {
    const auto f = [](double t) { return t > 216.0 / 24389 ? std::cbrt(t) : t * 841 / 108 + 4.0 / 29; };
    const auto [x, y, z] = relative_xyz(rgb);
    const double l = 116 * f(y) - 16;
    return Triple{l, 0.01 * l * 500 * (f(x) - f(y)), 0.01 * l * 200 * (f(y) - f(z))};
  };
  const Triple a = hunt_lab(first);
  const Triple b = hunt_lab(second);
  return std::pow(std::abs(a[0] - b[0]) + std::hypot(a[1] - b[1], a[2] - b[2]), 0.7);
}

/// The three blurred opponent channels, then the strengths of edges and of points.
std::vector<Plane> percepts(const Frame& frame) {
  // a1, b1, a2, b2 of each channel's contrast sensitivity.
  constexpr std::array<std::array<double, 4>, 3> csf = {
      {{1, 0.0047, 0, 1e-5}, {1, 0.0053, 0, 1e-5}, {34.1, 0.04, 13.5, 0.025}}};
  const int radius = std::ceil(3 * std::sqrt(0.04 / (2 * pi * pi)) * pixels_per_degree);
  std::vector<Plane> seen;
  for (int c = 0; c < 3; ++c) {
    const Plane channel(frame.size, [&](int x, int y) { return ycxcz(pixel(frame, x, y))[c]; });
    seen.push_back(channel.filtered(radius, [&](int x, int y) {
      const double degrees2 = (x * x + y * y) / (pixels_per_degree * pixels_per_degree);
      const auto term = [&](double a, double b) {
        return a * std::sqrt(pi / b) * std::exp(-pi * pi * degrees2 / b);
      };
      return term(csf[c][0], csf[c][1]) + term(csf[c][2], csf[c][3]);
    }));
  }
  const double sigma = 0.5 * 0.082 * pixels_per_degree;
  const Plane luminance(frame.size, [&](int x, int y) { return (ycxcz(pixel(frame, x, y))[0] + 16) / 116; });
  for (const bool points : {false, true}) {
    const auto weight = [&](int x, int y) {
      return (points ? x * x / (sigma * sigma) - 1 : -x) * std::exp(-(x * x + y * y) / (2 * sigma * sigma));
    };
    const Plane across = luminance.filtered(std::ceil(3 * sigma), weight);
    const Plane down = luminance.filtered(std::ceil(3 * sigma), [&](int x, int y) { return weight(y, x); });
    seen.emplace_back(frame.size, [&](int x, int y) { return std::hypot(across.at(x, y), down.at(x, y)); });
  }
  return seen;
}

}  // namespace

double defined_psnr(const Frame& a, const Frame& b) {
  double error = 0;
  for (int c = 0; c < 3; ++c) {
    error += Plane(a.size, [&](int x, int y) { return std::pow(pixel(a, x, y)[c] - pixel(b, x, y)[c], 2); })
                 .mean() /
             3;
  }
  return 10 * std::log10(1 / error);
}

double defined_ssim(const Frame& a, const Frame& b) {
  double ssim = 0;
  for (int c = 0; c < 3; ++c) {
    const auto moment = [&](int of_a, int of_b) {
      return Plane(a.size,
                   [&](int x, int y) {
                     return std::pow(pixel(a, x, y)[c], of_a) * std::pow(pixel(b, x, y)[c], of_b);
                   })
          .filtered(5, [](int x, int y) { return std::exp(-(x * x + y * y) / (2 * 1.5 * 1.5)); });
    };
    const Plane mean_a = moment(1, 0), mean_b = moment(0, 1), aa = moment(2, 0), bb = moment(0, 2),
                ab = moment(1, 1);
    const Plane index(a.size, [&](int x, int y) {
      const double p = mean_a.at(x, y);
      const double q = mean_b.at(x, y);
      return (2 * p * q + 1e-4) * (2 * (ab.at(x, y) - p * q) + 9e-4) /
             ((p * p + q * q + 1e-4) * (aa.at(x, y) - p * p + bb.at(x, y) - q * q + 9e-4));
    });
    ssim += index.mean(std::min(a.size.width, a.size.height) > 10 ? 5 : 0) / 3;
  }
  return ssim;
}

double defined_flip(const Frame& a, const Frame& b) {
  const std::vector<Plane> p = percepts(a);
  const std::vector<Plane> q = percepts(b);
  const double most = colour_distance({0, 1, 0}, {0, 0, 1});
  return Plane(a.size,
               [&](int x, int y) {
                 const auto rgb = [&](const std::vector<Plane>& seen) {
                   return clamped_rgb({seen[0].at(x, y), seen[1].at(x, y), seen[2].at(x, y)});
                 };
                 const double distance = colour_distance(rgb(p), rgb(q)) / most;
                 const double colour =
                     distance < 0.4 ? distance / 0.4 * 0.95 : 0.95 + (distance - 0.4) / 0.6 * 0.05;
                 const double feature = std::max(std::abs(p[3].at(x, y) - q[3].at(x, y)),
                                                 std::abs(p[4].at(x, y) - q[4].at(x, y)));
                 return std::pow(colour, 1 - std::sqrt(feature / std::sqrt(2)));
               })
      .mean();
}

}  // namespace halation::test
