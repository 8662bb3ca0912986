#pragma once

#include <memory>
#include <vector>

#include "kernels/plane_view.h"

namespace halation {

/// Constant numbers that a per-pixel program looks up. Copies share them.
class Table {
 public:
  /// `in_order` says that neighbouring pixels will read neighbouring entries.
  explicit Table(std::vector<float> entries, bool in_order = false) : in_order_(in_order) {
    const int count = static_cast<int>(entries.size());
    entries.resize(count + block_floats);
    entries_ = std::make_shared<std::vector<float>>(std::move(entries));
    view_ = {.data = entries_->data(), .size = {count, 1}};
  }

  bool is_read_in_order() const { return in_order_; }
  const PlaneView& view() const { return view_; }

 private:
  bool in_order_;
  std::shared_ptr<std::vector<float>> entries_;
  PlaneView view_;
};

}  // namespace halation
