#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

#include "halation/error.h"
#include "preset/renderer.h"
#include "support/frames.h"
#include "support/scratch.h"

namespace halation::test {

inline std::string text_of(const std::uint8_t* data, std::size_t size) { return {data, data + size}; }

/// The only folder that a look reads from.
inline const Scratch& fuzz_folder() {
  static const Scratch folder;
  return folder;
}

/// Whether the text could name a file in another folder. A slash before a space is a division.
inline bool has_path(std::string_view text) {
  for (std::size_t at = 0; (at = text.find('/', at)) != std::string_view::npos; ++at) {
    if (text.substr(at, 2) != "/ ") return true;
  }
  return false;
}

/// Loads the look and renders two tiny frames, with every pass that it reads. It may only fail by UsageError.
inline void render_or_refuse(LookRequest request) {
  constexpr Size size = {9, 5};
  static const Frame opaque = random_frame(size, PixelFormat::rgb(), 1);
  static const Frame translucent = random_frame(size, PixelFormat::rgb(SampleType::f32, true), 2);
  request.folder = fuzz_folder().path();
  try {
    const Look look(request);
    Passes passes;
    for (const PassUse& use : look.passes()) passes[use.name] = opaque;
    // A huge result is within the limits, and only slow.
    Renderer renderer(look, {.pixel_scale = 1});
    if (renderer.output_size(opaque, passes).pixels() > 10'000) return;
    renderer.render(opaque, opaque.format, passes);
    renderer.render(translucent, translucent.format, passes, {45, 1.5});
  } catch (const UsageError& error) {
    if (*error.what() == '\0') std::abort();
  }
}

}  // namespace halation::test
