#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "compare/report.h"

namespace halation {
namespace {

using Rows = std::vector<std::pair<std::string, std::string>>;

Rows figure_rows(const Figures& figures) {
  const std::string place =
      figures.max_difference > 0 ? fmt::format(" at x={} y={}", figures.worst_x, figures.worst_y) : "";
  Rows rows = {{"differing pixels",
                fmt::format("{} of {} ({:.4g}%)", figures.differing, figures.pixels, figures.percent())},
               {"worst difference", fmt::format("{:.6g}{}", figures.max_difference, place)},
               {"PSNR", fmt::format("{:.4f} dB", figures.psnr())}};
  if (figures.ssim) rows.emplace_back("SSIM", fmt::format("{:.6f}", *figures.ssim));
  if (figures.flip) rows.emplace_back("FLIP", fmt::format("{:.6f}", *figures.flip));
  return rows;
}

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    const bool special = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
    escaped += special ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
  }
  return escaped;
}

std::string figures_in_a_line(const Result& result) {
  if (!result.figures || result.figures->max_difference == 0) return "";
  std::vector<std::string> parts;
  for (const auto& [label, value] : figure_rows(*result.figures))
    parts.push_back(fmt::format("{} {}", label, value));
  return join(parts);
}

}  // namespace

std::int64_t Report::count(Status status) const {
  return std::ranges::count(results, status, &Result::status);
}

std::string describe_in_full(const Result& result) {
  std::string text(name_of(result.status));
  text += result.reason.empty() ? "\n" : ": " + printable(result.reason) + "\n";
  Rows rows = result.figures ? figure_rows(*result.figures) : Rows();
  if (const auto& frames = result.frames) {
    if (frames->worst && result.figures && result.figures->max_difference > 0) {
      rows.emplace(rows.begin(), "worst frame", std::to_string(*frames->worst));
    }
    rows.emplace(rows.begin(), "frames", std::to_string(frames->actual));
  }
  for (const auto& [label, value] : rows) text += fmt::format("  {:18}{}\n", label, value);
  return text;
}

std::string describe_briefly(const Result& result) {
  const std::string figures = figures_in_a_line(result);
  return fmt::format("{:10}{}{}\n{}", name_of(result.status), printable(result.name),
                     result.reason.empty() ? "" : ": " + printable(result.reason),
                     figures.empty() ? "" : fmt::format("{:10}{}\n", "", figures));
}

std::string summarize(const Report& report) {
  std::string text;
  for (const auto& path : report.stale) text += fmt::format("{:10}{}\n", "stale", printable(path.string()));
  std::vector<std::string> counts;
  for (int status = std::ssize(status_names) - 1; status >= 0; --status) {
    const std::int64_t count = report.count(Status(status));
    if (count > 0 || Status(status) == Status::passed) {
      counts.push_back(fmt::format(
          "{} {}", count, Status(status) == Status::error && count > 1 ? "errors" : status_names[status]));
    }
  }
  if (!report.stale.empty()) counts.push_back(fmt::format("{} stale", report.stale.size()));
  return text + join(counts) + "\n";
}

std::string junit_report(const Report& report) {
  const std::string title = xml_text(report.title);
  std::string cases;
  double seconds = 0;
  for (const Result& result : report.results) {
    seconds += result.seconds;
    cases += fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.3f}")", title,
                         xml_text(result.name), result.seconds);
    if (result.failed()) {
      cases += fmt::format(
          ">\n      <{0} type=\"{1}\" message=\"{2}\">{2}\n{3}\nactual: {4}\nexpected: {5}</{0}>\n    "
          "</testcase>\n",
          result.status == Status::error ? "error" : "failure", name_of(result.status),
          xml_text(result.reason), xml_text(figures_in_a_line(result)), xml_text(result.actual.string()),
          xml_text(result.expected.string()));
    } else {
      cases += "/>\n";
    }
  }
  const std::int64_t errors = report.count(Status::error);
  const std::string totals = fmt::format(
      R"(name="{}" tests="{}" failures="{}" errors="{}" time="{:.3f}")", title, report.results.size(),
      std::ranges::count_if(report.results, &Result::failed) - errors, errors, seconds);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n{1}  </testsuite>\n"
      "</testsuites>\n",
      totals, cases);
}

}  // namespace halation
