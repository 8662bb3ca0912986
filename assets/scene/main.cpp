// Renders the demo scene with its passes. scripts/demo-scene makes the files in assets/ with it.
#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <cstdio>

#include "base/text.h"
#include "halation/error.h"
#include "media/still/still.h"
#include "shading.h"
#include "sky.h"
#include "world.h"

namespace halation::scene {
namespace {

constexpr const char* usage =
    "usage: demo_scene FOLDER HEIGHT SAMPLES [FRAMES]\n"
    "Writes FOLDER/PASS.png at 16:9, or with FRAMES a camera move as FOLDER/PASS/0000.png and so on.";
constexpr double frames_per_second = 24;
/// The largest half float.
constexpr double sky_depth = 65504;

class Camera {
 public:
  /// It drifts to the right and forwards, keeping the gate in view.
  Camera(Size size, double time) : size_(size), position_(Vec{0, 2.3, 0} + Vec{0.4, 0.08, 0.45} * time) {}

  Ray ray(double x, double y) const {
    const double scale = 0.76 / size_.height;
    return {position_, unit(forward_ + right_ * ((x - size_.width / 2.0) * scale) +
                            up_ * ((size_.height / 2.0 - y) * scale))};
  }
  /// X right, y up, z towards the camera.
  Vec to_view(Vec direction) const {
    return {dot(direction, right_), dot(direction, up_), -dot(direction, forward_)};
  }

 private:
  Size size_;
  Vec position_;
  Vec forward_ = unit(Vec{0, 5.3, 40} - position_);
  Vec right_ = unit(cross(up, forward_));
  Vec up_ = cross(forward_, right_);
};

Vec srgb(Vec linear) {
  const auto encode = [](double v) {
    return v < 0.0031308 ? 12.92 * v : 1.055 * std::pow(v, 1 / 2.4) - 0.055;
  };
  return {encode(linear.x), encode(linear.y), encode(linear.z)};
}

/// Rolls bright light off towards white.
Vec tone_mapped(Vec light) {
  const double spill = 0.04 * std::max(0.0, std::max({light.x, light.y, light.z}) - 1);
  const auto curve = [&](double v) { return 1 - std::exp(-1.35 * (v + spill)); };
  return {curve(light.x), curve(light.y), curve(light.z)};
}

Vec grey(double value) { return {value, value, value}; }

/// Rounds to a half float's 11 bits, which halves the file.
float as_half(double value) {
  const double step = std::exp2(std::ilogb(value) - 10);
  return static_cast<float>(std::round(value / step) * step);
}

Vec antialiased(const Shader& shader, const Camera& camera, int x, int y, int samples) {
  Vec sum;
  for (int i = 0; i < samples; ++i) {
    // The golden ratio spreads the samples evenly over the pixel, and their probes over the sphere.
    const double u = (i + 0.5) / samples;
    const double v = std::fmod(0.5 + i * std::numbers::phi, 1);
    const Vec probe = around(turn * v) * (2 * std::sqrt(u - u * u)) + up * (1 - 2 * u);
    sum += tone_mapped(shader.light(camera.ray(x + u, y + v), probe));
  }
  return sum * (1.0 / samples);
}

Passes render(Size size, int samples, double time) {
  Passes passes;
  for (const char* name : {"color", "sky", "normal", "albedo"})
    passes[name] = Frame::allocate(size, PixelFormat::rgb());
  for (const char* name : {"clouds", "id", "roughness", "metalness"})
    passes[name] = Frame::allocate(size, PixelFormat::grey());
  const Frame depth = passes["depth"] = Frame::allocate(size, PixelFormat::grey(SampleType::f32));
  const Shader shader(build_world(time), time);
  const Camera camera(size, time);
  tbb::parallel_for(0, size.height, [&](int y) {
    for (int x = 0; x < size.width; ++x) {
      const auto put = [&](const char* pass, Vec value) {
        const Frame& frame = passes.find(pass)->second;
        const int channels = frame.format.channels();
        for (int c = 0; c < channels; ++c)
          frame.row(y)[x * channels + c] = std::lround(255 * std::min(value[c], 1.0));
      };
      put("color", srgb(antialiased(shader, camera, x, y, samples)));

      // Passes take the pixel's centre alone, since a blend of two depths or ids means nothing.
      const Ray ray = camera.ray(x + 0.5, y + 0.5);
      const SkySample backdrop = sky(ray.direction, time);
      put("sky", srgb(tone_mapped(backdrop.light)));
      put("clouds", grey(backdrop.cloud));
      const Hit hit = shader.tracer().nearest(ray);
      const bool is_sky = hit.triangle == nullptr;
      const Surface surface = is_sky ? Surface{.material = {.roughness = 1}} : shader.surface(ray, hit);
      depth.row<float>(y)[x] = as_half(is_sky ? sky_depth : -hit.distance * camera.to_view(ray.direction).z);
      put("normal", is_sky ? grey(0) : camera.to_view(surface.normal) * 0.5 + grey(0.5));
      put("id", grey(surface.id / 255.0));
      put("albedo", srgb(surface.material.albedo));
      put("roughness", grey(surface.material.roughness));
      put("metalness", grey(surface.material.metalness));
    }
  });
  return passes;
}

int count_from(const char* text) {
  const double count = parse_number(text).value_or(0);
  if (count < 1 || count > 9000) throw UsageError(usage);
  return static_cast<int>(count);
}

void run(int argc, char** argv) {
  if (argc != 4 && argc != 5) throw UsageError(usage);
  const int height = count_from(argv[2]);
  const bool is_clip = argc == 5;
  for (int number = 0; number < (is_clip ? count_from(argv[4]) : 1); ++number) {
    for (const auto& [name, frame] :
         render({height * 16 / 9, height}, count_from(argv[3]), number / frames_per_second)) {
      const StillFormat format = name == "depth" ? StillFormat::exr : StillFormat::png;
      const std::string stem = is_clip ? fmt::format("{}/{:04}", name, number) : name;
      write_still(fmt::format("{}/{}.{}", argv[1], stem, extension_of(format)), frame, format);
    }
  }
}

}  // namespace
}  // namespace halation::scene

int main(int argc, char** argv) {
  try {
    halation::scene::run(argc, argv);
  } catch (const halation::Error& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
