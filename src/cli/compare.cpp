#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "cli/verdict.h"
#include "compare/pairs.h"
#include "halation/error.h"

namespace halation::cli {
namespace {

namespace fs = std::filesystem;

std::string flag_of(const ToleranceKey& key) {
  std::string flag(key.name);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

Criteria requested_criteria(const Arguments& arguments) {
  Criteria criteria{.ignored = {.mask = arguments.text("mask")},
                    .ssim = arguments.has("ssim"),
                    .flip = arguments.has("flip")};
  for (const ToleranceKey& key : tolerance_keys) {
    criteria.tolerance.*key.member = arguments.number(flag_of(key), 0, key.max);
  }
  for (const std::string& text : arguments.list("ignore")) {
    std::vector<double> numbers;
    for (const auto part : split(text, ',')) numbers.push_back(parse_number(trim(part)).value_or(NAN));
    criteria.ignored.rectangles.push_back(Rect::checked(numbers, "--ignore " + text));
  }
  return criteria;
}

int run(const Arguments& arguments) {
  const fs::path actual = arguments.operands[0];
  const fs::path expected = arguments.operands[1];
  const Criteria criteria = requested_criteria(arguments);
  Outputs outputs = requested_outputs(arguments);
  if (actual == "-" && expected == "-")
    throw UsageError("only one of ACTUAL and EXPECTED can be standard input.");

  if (!fs::is_directory(actual) && !fs::is_directory(expected)) {
    if (outputs.heat_maps.has_filename() && !fs::is_directory(outputs.heat_maps)) {
      outputs.heat_map = std::exchange(outputs.heat_maps, {});
    }
    return deliver_verdict(pair_files(actual, expected, criteria), outputs, arguments, /*is_lone_pair=*/true);
  }
  for (const fs::path& side : {actual, expected}) {
    if (fs::exists(side) && !fs::is_directory(side)) {
      throw UsageError(fmt::format("{} is a file, but the other is a folder. Give two files or two folders.",
                                   side.string()));
    }
  }
  return deliver_verdict(pair_folders(actual, expected, criteria, outputs.heat_maps), outputs, arguments,
                         /*is_lone_pair=*/false);
}

}  // namespace

Command compare_command() {
  std::vector<Option> options;
  options.reserve(tolerance_keys.size());
  for (const ToleranceKey& key : tolerance_keys) {
    options.push_back({flag_of(key), std::string(key.placeholder), std::string(key.help)});
  }
  options.insert(
      options.end(),
      {{.name = "ignore", .value = "X,Y,W,H", .help = "Leave out this rectangle.", .repeatable = true},
       {.name = "mask",
        .value = "FILE",
        .help = "Leave out the pixels where this picture is white, or opaque if it has transparency.",
        .complete = Complete::file},
       {.name = "heat-map",
        .value = "PATH",
        .help = "Write a picture of where they differ; for folders, a folder with one for each failure.",
        .complete = Complete::file}});
  return {.name = "compare",
          .summary = "Compare two stills, two clips or two folders.",
          .details =
              "Without a limit, one level in one channel of one pixel is a difference. Every limit that is "
              "given must hold, in every frame. Another size or frame count, and a file that only one "
              "folder has, are differences too.",
          .operands = {{"ACTUAL", "What was made now."}, {"EXPECTED", "What it should look like."}},
          .options = with_report_options(options),
          .examples = {{"Require the same pixels", "halation compare new.png old.png --heat-map where.png"},
                       {"Allow what is hard to see, and ignore a clock",
                        "halation compare new.mp4 old.mp4 --max-flip 0.05 --ignore 0,0,200,40"},
                       {"Review two folders in a browser",
                        "halation compare shots/ approved/ --html report.html"}},
          .computes = true,
          .run = run};
}

}  // namespace halation::cli
