#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/json.h"
#include "compare/report.h"

namespace halation {
namespace {

constexpr int report_version = 1;

template <class Number>
Json or_null(const std::optional<Number>& number) {
  return number ? Json(*number) : Json();
}

Json to_json(const Figures& figures) {
  Json json = {{"pixels", figures.pixels},
               {"differing_pixels", figures.differing},
               {"differing_percent", figures.percent()},
               {"max_difference", figures.max_difference},
               {"worst_pixel", nullptr},
               {"psnr", figures.psnr()},  // Infinity is written as null.
               {"ssim", or_null(figures.ssim)},
               {"flip", or_null(figures.flip)}};
  if (figures.max_difference > 0) json["worst_pixel"] = {{"x", figures.worst_x}, {"y", figures.worst_y}};
  return json;
}

Json to_json(const FrameTally& frames) {
  return {{"actual", frames.actual},
          {"expected", frames.expected},
          {"failed", frames.failed},
          {"first_failed", or_null(frames.first_failed)},
          {"worst", or_null(frames.worst)}};
}

}  // namespace

std::string printable(std::string_view text) {
  const std::string quoted = Json(std::string(text)).dump(-1, ' ', false, Json::error_handler_t::replace);
  std::string clean = Json::parse(quoted);
  std::ranges::replace_if(
      clean, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, '?');
  for (const char* forbidden_in_xml : {"\uFFFE", "\uFFFF"}) {
    for (std::size_t at = 0; (at = clean.find(forbidden_in_xml, at)) != std::string::npos;) {
      clean.replace(at, 3, "\uFFFD");
    }
  }
  return clean;
}

std::string json_report(const Report& report) {
  Json json = {{"version", report_version},
               {"title", report.title},
               {"passed", std::ranges::none_of(report.results, &Result::failed)},
               {"counts", Json::object()},
               {"cases", Json::array()},
               {"stale", Json::array()}};
  for (std::size_t status = 0; status < status_names.size(); ++status) {
    json["counts"][std::string(status_names[status])] = report.count(Status(status));
  }
  for (const Result& result : report.results) {
    json["cases"].push_back({{"name", result.name},
                             {"status", name_of(result.status)},
                             {"reason", result.reason},
                             {"actual", result.actual.string()},
                             {"expected", result.expected.string()},
                             {"figures", result.figures ? to_json(*result.figures) : Json()},
                             {"frames", result.frames ? to_json(*result.frames) : Json()}});
  }
  for (const auto& path : report.stale) json["stale"].push_back(path.string());
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace halation
