#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "image/frame.h"

namespace halation {

struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  /// From four whole numbers, of which the last two are positive. Throws UsageError, starting with `place`.
  static Rect checked(const std::vector<double>& numbers, const std::string& place);
  /// The part that lies in a frame. It may be empty.
  Rect within(Size size) const;
};

/// The pixels that a comparison leaves out.
struct Ignored {
  std::vector<Rect> rectangles;
  /// A picture that is light where pixels are ignored, or opaque there if it is transparent anywhere.
  std::filesystem::path mask;

  bool empty() const { return rectangles.empty() && mask.empty(); }
  /// An 8-bit grey frame that is 1 where pixels count and 0 elsewhere; nothing when all count. Throws
  /// UsageError for a mask of another size, or if no pixel is left.
  std::optional<Frame> counted(Size size) const;
};

}  // namespace halation
