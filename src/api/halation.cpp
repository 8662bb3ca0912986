#include "halation/halation.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "preset/renderer.h"

namespace halation {
namespace {

Frame borrowed(const Image& image, const std::string& name) {
  if (image.pixels == nullptr || image.channels < 1 || image.channels > 4 || image.samples > Samples::f32) {
    throw UsageError(name + ": an image needs pixels, and 1 to 4 channels of u8, u16 or f32.");
  }
  if (!size_is_allowed(image.width, image.height)) {
    throw UsageError(name + ": " + size_refusal(image.width, image.height));
  }
  const auto type = static_cast<SampleType>(image.samples);
  const bool alpha = image.channels % 2 == 0;
  Frame frame{{image.width, image.height},
              image.channels < 3 ? PixelFormat::grey(type, alpha) : PixelFormat::rgb(type, alpha)};
  if (type == SampleType::f32) frame.format.transfer = Transfer::linear;

  const auto row_bytes = static_cast<std::ptrdiff_t>(frame.row_bytes());
  const std::ptrdiff_t stride = image.stride == 0 ? row_bytes : image.stride;
  const auto address = reinterpret_cast<std::intptr_t>(image.pixels);
  if (stride < row_bytes || (stride | address) % frame.format.sample_bytes() != 0) {
    throw UsageError(fmt::format("{}: rows must be at least {} bytes apart, and aligned for their samples.",
                                 name, row_bytes));
  }
  // The renderer never writes to its inputs.
  frame.planes[0] = {static_cast<std::uint8_t*>(const_cast<void*>(image.pixels)), stride};
  return frame;
}

RenderOptions checked(const EffectOptions& options) {
  if (options.width < 0 || options.height < 0 ||
      !size_is_allowed(std::max(options.width, 1), std::max(options.height, 1))) {
    throw UsageError("the output: " + size_refusal(options.width, options.height));
  }
  const double scale = options.pixel_scale.value_or(1);
  if (!std::isfinite(scale) || scale <= 0) throw UsageError("pixel_scale must be a positive number.");
  return {.seed = options.seed,
          .pixel_scale = options.pixel_scale,
          .size = {options.width, options.height},
          .depth = options.depth};
}

}  // namespace

struct Effect::State {
  LookRequest request;
  RenderOptions options;
  Look look{request};
  Renderer renderer{look, options};
};

Effect::Effect(const std::string& preset, const EffectOptions& options)
    : state_(new State{{.preset = preset, .filters = options.filters}, checked(options)}) {}
Effect::Effect(Effect&&) noexcept = default;
Effect& Effect::operator=(Effect&&) noexcept = default;
Effect::~Effect() = default;

void Effect::set(const std::string& parameter, double value) { set(parameter, fmt::format("{}", value)); }

void Effect::set(const std::string& parameter, const std::string& value) {
  LookRequest request = state_->request;
  std::erase_if(request.settings,
                [&](const std::string& setting) { return setting.starts_with(parameter + "="); });
  request.settings.push_back(parameter + "=" + value);
  state_ = std::make_unique<State>(State{std::move(request), state_->options});
}

std::vector<std::string> Effect::passes() const {
  std::vector<std::string> names(state_->look.passes().size());
  std::ranges::transform(state_->look.passes(), names.begin(), &PassUse::name);
  return names;
}

Image Effect::render(const Image& source, const FrameInputs& inputs) {
  const Frame frame = borrowed(source, "the source");
  const std::vector<std::string> known = passes();
  Passes given;
  for (const auto& [name, image] : inputs.passes) {
    if (std::ranges::find(known, name) == known.end()) {
      throw UsageError(fmt::format("the preset reads no pass '{}'. {}", name, suggest(name, known)));
    }
    given[name] = borrowed(image, "the " + name + " pass");
  }
  PixelFormat format = state_->renderer.result_format(frame, given);
  format.model = ColorModel::rgb;
  const Frame result = state_->renderer.render(frame, format, given, {inputs.number, inputs.time});
  return {result.row(0),  result.size.width,       result.size.height, format.channels(),
          source.samples, result.planes[0].stride, result.owner};
}

std::vector<std::string> api::presets() { return preset_names(); }

}  // namespace halation
