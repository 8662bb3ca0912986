#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "compare/report.h"

namespace halation {

/// One page that needs no other file. To stay quick to open however many cases fail, it holds whole pictures
/// for the first failures, small ones that are exact around the worst pixel for the next, and figures alone
/// for the rest.
class HtmlReport {
 public:
  using Write = std::function<void(std::string_view)>;

  /// The page goes to `write` piece by piece. Whole pictures stop once they take `budget` bytes, and small
  /// ones at twice that.
  explicit HtmlReport(Write write, std::size_t budget = 16 << 20);

  /// Adds the pictures of the result that will be at `index` in the report, if it has any to show.
  void add(std::size_t index, const Result& result);
  void finish(const Report& report);

 private:
  Write write_;
  std::size_t budget_;
  std::size_t whole_bytes_ = 0;
  std::size_t detail_bytes_ = 0;
};

}  // namespace halation
