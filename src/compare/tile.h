#pragma once

#include <optional>

#include "compare/mask.h"
#include "kernels/metrics.h"

namespace halation {

/// Two frames of one size whose samples mean the same, though depth and channels may differ.
struct FramePair {
  Frame actual;
  Frame expected;

  /// With the samples as stored if they are comparable, and otherwise as displayed.
  static FramePair stored(const Frame& actual, const Frame& expected);
  /// In grey or RGB for an sRGB screen.
  static FramePair displayed(const Frame& actual, const Frame& expected);

  /// A value for white under which both frames' samples are exact as floats.
  float white() const;
  /// A quick test that is true only if the frames are equal in `area` and `margin` pixels around it.
  bool same_bytes(const Rect& area, int margin) const;
};

/// One thread's floats for a tile of both pictures. It takes a few megabytes, and starts unset.
struct Tile {
  metrics::Channels actual;
  metrics::Channels expected;
  metrics::Patch counted;
  metrics::Patch map;
  metrics::Patch second_map;
  metrics::Scratch scratch;

  /// Loads `area` and `margin` pixels around it, repeating the frames' edges. Ignored pixels take the
  /// expected value in both, so that they do not reach their neighbours through a filter.
  void load(const FramePair& pair, const Rect& area, int margin, float white,
            const std::optional<Frame>& mask);
  /// Sets `counted` for the pixels of `area` that are in `region` and not ignored.
  void count(const Rect& area, const Rect& region, const std::optional<Frame>& mask);
};

}  // namespace halation
