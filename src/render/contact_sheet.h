#pragma once

#include <string_view>

#include "image/frame.h"

namespace halation {

/// A grid of labelled pictures, filled one at a time so that only the sheet stays in memory.
class ContactSheet {
 public:
  /// `columns` of 0 chooses a grid that is about as wide as a screen is. Throws UsageError for a sheet
  /// beyond the limits of a frame.
  ContactSheet(int cells, Size cell, int columns);

  /// Fills the next cell with the RGB8 `picture`: shrunk to fit or, with `crop`, its middle pixel for pixel.
  void add(const Frame& picture, std::string_view label, bool crop);
  const Frame& frame() const { return canvas_; }

 private:
  Size cell_;
  int columns_;
  int label_height_;
  int added_ = 0;
  Frame canvas_;
};

}  // namespace halation
