#pragma once

#include <cstddef>
#include <string>

#include "compare/report.h"

namespace halation {

/// One page that needs no other file. To stay quick to open however many cases fail, it holds whole pictures
/// for the first failures, the surroundings of the worst pixel for the next, and figures alone for the rest.
class HtmlReport {
 public:
  /// The bytes that each of the two kinds of picture may take before the next kind starts.
  explicit HtmlReport(std::size_t budget = 20 << 20) : budget_(budget) {}

  /// Keeps the pictures of the result that will be at `index` in the report, if it has any to show.
  void add(std::size_t index, const Result& result);
  std::string page(const Report& report) const;

 private:
  std::size_t budget_;
  std::size_t detail_bytes_ = 0;
  std::string pictures_;
};

}  // namespace halation
