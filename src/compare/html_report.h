#pragma once

#include <cstddef>
#include <string>

#include "compare/report.h"

namespace halation {

/// One page that needs no other file. To stay quick to open however many cases fail, it holds whole pictures
/// for the first failures, small ones that are exact around the worst pixel for the next, and figures alone
/// for the rest.
class HtmlReport {
 public:
  /// Whole pictures stop once they take `budget` bytes, and small ones at twice that.
  explicit HtmlReport(std::size_t budget = 16 << 20) : budget_(budget) {}

  /// Keeps the pictures of the result that will be at `index` in the report, if it has any to show.
  void add(std::size_t index, const Result& result);
  std::string page(const Report& report) const;

 private:
  std::size_t budget_;
  std::size_t detail_bytes_ = 0;
  std::string pictures_;
};

}  // namespace halation
