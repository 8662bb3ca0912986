#pragma once

#include <memory>
#include <vector>

#include "kernels/call.h"

namespace halation {

/// Constant numbers that a per-pixel program looks up. Copies share them.
class Table {
 public:
  explicit Table(std::vector<float> entries) {
    const int count = static_cast<int>(entries.size());
    entries.resize(count + block_floats);
    entries_ = std::make_shared<std::vector<float>>(std::move(entries));
    view_ = {.data = entries_->data(), .size = {count, 1}};
  }

  const PlaneView& view() const { return view_; }

 private:
  std::shared_ptr<std::vector<float>> entries_;
  PlaneView view_;
};

}  // namespace halation
