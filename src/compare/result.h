#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compare/measure.h"

namespace halation {

/// In the order of a report: the worst news first.
enum class Status : std::uint8_t {
  error,      ///< Something could not be read or rendered.
  different,  ///< Past the tolerance.
  missing,    ///< Expected, but there is no actual picture.
  added,      ///< There is no expected picture.
  updated,    ///< Its golden was written.
  passed,
};
inline constexpr std::array<std::string_view, 6> status_names = {"error", "different", "missing",
                                                                 "added", "updated",   "passed"};
inline std::string_view name_of(Status status) { return status_names[static_cast<int>(status)]; }

/// The frames of a comparison of clips, numbered as in the input.
struct FrameTally {
  std::int64_t actual = 0;
  std::int64_t expected = 0;
  std::int64_t failed = 0;
  std::optional<std::int64_t> first_failed;
  /// The one with the lowest PSNR, among the failed if there are any. Unset if no frame was measured.
  std::optional<std::int64_t> worst;
};

/// The pictures behind a result. Of clips, the worst frames.
struct Evidence {
  std::optional<Frame> actual;
  std::optional<Frame> expected;
  MeasureOptions options;

  bool is_comparable() const { return actual && expected && actual->size == expected->size; }
};

/// The verdict on one pair of files or one case of a suite.
struct Result {
  std::string name;
  std::filesystem::path actual;
  std::filesystem::path expected;
  Status status = Status::passed;
  bool is_usage_error = false;
  std::string reason;
  /// Of clips, the worst frame's.
  std::optional<Figures> figures;
  std::optional<FrameTally> frames;
  double seconds = 0;
  Evidence evidence;

  bool failed() const { return status < Status::updated; }
};

}  // namespace halation
