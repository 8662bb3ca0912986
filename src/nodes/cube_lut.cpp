#include "nodes/cube_lut.h"

#include <fmt/core.h>

#include <cmath>

#include "base/text.h"
#include "halation/error.h"

namespace halation {
namespace {

struct CubeParser {
  using Fields = std::vector<std::string_view>;

  [[noreturn]] void fail(const std::string& cause) const {
    throw UsageError(fmt::format("{}, line {}: {}", origin, line_number, cause));
  }

  std::array<double, 3> numbers(const Fields& fields, std::size_t first, std::size_t count) const {
    if (fields.size() != first + count) {
      fail(
          fmt::format("expected {} number{}, found {}.", count, count > 1 ? "s" : "", fields.size() - first));
    }
    std::array<double, 3> result{};
    for (std::size_t i = 0; i < count; ++i) {
      const std::optional<double> number = parse_number(fields[first + i]);
      if (!number || std::abs(*number) > 1e9) {
        fail(fmt::format("'{:.40}' is not a number. Write it like 0.25, with a point.", fields[first + i]));
      }
      result[i] = *number;
    }
    return result;
  }

  void set_points(CubeLut::Grid& grid, const Fields& fields, int limit) const {
    const double points = numbers(fields, 1, 1)[0];
    if (points < 2 || points > limit || points != std::floor(points)) {
      fail(fmt::format("the size must be a whole number from 2 to {}, not {}.", limit, points));
    }
    grid.points = static_cast<int>(points);
  }

  void set_range(CubeLut::Grid& grid, const Fields& fields) const {
    const std::array<double, 3> range = numbers(fields, 1, 2);
    grid.low.fill(range[0]);
    grid.high.fill(range[1]);
  }

  void keyword(const Fields& fields) {
    const std::string word = lowercase(fields[0]);
    if (word == "title") return;
    if (!rows[0].empty())
      fail(fmt::format("'{:.40}' comes after the table has begun. Move it up.", fields[0]));
    if (word == "lut_1d_size") return set_points(curves, fields, CubeLut::max_curve_points);
    if (word == "lut_3d_size") return set_points(cube, fields, CubeLut::max_cube_points);
    if (word == "lut_1d_input_range") return set_range(curves, fields);
    if (word == "lut_3d_input_range") return set_range(cube, fields);
    if (word != "domain_min" && word != "domain_max") {
      fail(fmt::format("unknown keyword '{:.40}'. {}", fields[0],
                       suggest(fields[0], {"TITLE", "LUT_1D_SIZE", "LUT_3D_SIZE", "DOMAIN_MIN", "DOMAIN_MAX",
                                           "LUT_1D_INPUT_RANGE", "LUT_3D_INPUT_RANGE"})));
    }
    (word == "domain_min" ? domain_low : domain_high) = numbers(fields, 1, 3);
  }

  std::size_t rows_wanted() const {
    return curves.points + std::size_t(cube.points) * cube.points * cube.points;
  }

  void row(const Fields& fields) {
    if (rows_wanted() == 0) fail("numbers come before LUT_3D_SIZE or LUT_1D_SIZE. Add that line.");
    if (rows[0].size() == rows_wanted())
      fail(fmt::format("more than the {} rows that the size gives.", rows_wanted()));
    const std::array<double, 3> color = numbers(fields, 0, 3);
    for (int c = 0; c < 3; ++c) rows[c].push_back(static_cast<float>(color[c]));
  }

  std::optional<CubeLut::Grid> finished(CubeLut::Grid grid, std::size_t first, std::size_t end) const {
    if (grid.points == 0) return std::nullopt;
    // The domain is that of whichever table the picture enters.
    if (first == 0) grid = {grid.points, domain_low.value_or(grid.low), domain_high.value_or(grid.high)};
    for (int c = 0; c < 3; ++c) {
      if (grid.high[c] - grid.low[c] < 1e-9) {
        throw UsageError(origin +
                         ": the input range ends before it begins. Correct DOMAIN_MAX or the INPUT_RANGE.");
      }
    }
    std::vector<float> entries;
    for (std::size_t i = first; i < end; ++i)
      entries.insert(entries.end(), {rows[0][i], rows[1][i], rows[2][i], 0});
    grid.entries = Table(std::move(entries));
    return grid;
  }

  const std::string& origin;
  int line_number = 0;
  CubeLut::Grid curves;
  CubeLut::Grid cube;
  std::optional<std::array<double, 3>> domain_low;
  std::optional<std::array<double, 3>> domain_high;
  std::array<std::vector<float>, 3> rows;
};

}  // namespace

CubeLut::CubeLut(std::string_view text, const std::string& origin) {
  CubeParser parser{origin};
  for (const std::string_view line : lines(text)) {
    ++parser.line_number;
    const std::vector<std::string_view> fields = words(line.substr(0, line.find('#')));
    if (fields.empty()) continue;
    if (fields[0].front() >= 'A') {
      parser.keyword(fields);
    } else {
      parser.row(fields);
    }
  }
  if (parser.rows_wanted() == 0)
    parser.fail("the file ends without LUT_3D_SIZE or LUT_1D_SIZE. Is it a .cube file?");
  if (parser.rows[0].size() < parser.rows_wanted()) {
    parser.fail(fmt::format("the file ends after {} of {} rows. Export it again.", parser.rows[0].size(),
                            parser.rows_wanted()));
  }
  curves = parser.finished(parser.curves, 0, parser.curves.points);
  cube = parser.finished(parser.cube, parser.curves.points, parser.rows_wanted());
}

}  // namespace halation
