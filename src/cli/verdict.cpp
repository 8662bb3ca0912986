#include "cli/verdict.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

namespace halation::cli {
namespace {

int exit_status(const Result& result) {
  if (result.status == Status::error) return result.is_usage_error ? exit_usage : exit_media;
  return result.failed() ? exit_different : exit_done;
}

}  // namespace

std::vector<Option> with_report_options(std::vector<Option> options) {
  const auto file = [](const char* name, const char* help) {
    return Option{.name = name, .value = "FILE", .help = help, .complete = Complete::file};
  };
  options.insert(options.end(),
                 {{"ssim", "", "Measure SSIM even without a limit on it."},
                  {"flip", "", "Measure FLIP even without a limit on it."},
                  file("html", "Write a page that shows each failure and needs no other file."),
                  file("json", "Write the results as JSON; `-` is standard output."),
                  file("junit", "Write the results as JUnit XML."),
                  {"quiet", "", "Print nothing about what passes.", 'q'}});
  return options;
}

Outputs requested_outputs(const Arguments& arguments) {
  return {.json = arguments.text("json"),
          .junit = arguments.text("junit"),
          .html = arguments.text("html"),
          .heat_maps = arguments.text("heat-map")};
}

int deliver_verdict(const Run& run, const Outputs& outputs, const Arguments& arguments, bool is_lone_pair) {
  const bool output_is_taken =
      outputs.json == "-" || outputs.junit == "-" || outputs.html == "-" || outputs.heat_map == "-";
  std::FILE* terminal = output_is_taken ? stderr : stdout;
  int status = exit_done;
  const Report report = execute(run, outputs, [&](const Result& result) {
    status = std::max(status, exit_status(result));
    if (result.status == Status::passed && arguments.has("quiet")) return;
    if (result.status == Status::error) {
      fmt::print(stderr, "halation: {}{}\n", is_lone_pair ? "" : printable(result.name) + ": ",
                 printable(result.reason));
    } else {
      fmt::print(terminal, "{}", is_lone_pair ? describe_in_full(result) : describe_briefly(result));
      std::fflush(terminal);
    }
  });
  if (!is_lone_pair) fmt::print(terminal, "{}", summarize(report));
  return status;
}

}  // namespace halation::cli
