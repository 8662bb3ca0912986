#include <fmt/core.h>

#include "cli/verdict.h"
#include "compare/golden.h"
#include "halation/error.h"

namespace halation::cli {
namespace {

int run(const Arguments& arguments) {
  const std::filesystem::path file = arguments.operands[0];
  const Shard shard = arguments.has("shard") ? Shard::parse(arguments.text("shard")) : Shard();
  if (arguments.has("init")) {
    write_suite(file, arguments.text("init"), arguments.text("preset"));
    if (!arguments.has("update")) {
      fmt::print("Wrote {}. Run it with --update to store its goldens.\n", file.string());
      return exit_done;
    }
  } else if (arguments.has("preset")) {
    throw UsageError("--preset only goes with --init. Name each case's preset in the suite.");
  }

  Suite suite = Suite::read(file);
  for (Recipe& recipe : suite.recipes) {
    recipe.criteria.ssim = arguments.has("ssim");
    recipe.criteria.flip = arguments.has("flip");
  }
  Outputs outputs = requested_outputs(arguments);
  outputs.actuals = arguments.text("save-actual");
  const Cases cases = find_cases(suite, {outputs.heat_maps, outputs.actuals});
  const Run run = plan_goldens(suite, cases, {arguments.list("case"), shard, arguments.has("update")});
  if (!arguments.has("list")) return deliver_verdict(run, outputs, arguments, /*is_lone_pair=*/false);
  for (const Check& check : run.checks) fmt::print("{}\n", printable(check.name));
  return exit_done;
}

}  // namespace

Command golden_command() {
  const auto folder = [](const char* name, const char* help) {
    return Option{.name = name, .value = "FOLDER", .help = help, .complete = Complete::file};
  };
  return {
      .name = "golden",
      .summary = "Render each case of a suite and compare it with its stored result.",
      .details =
          "A suite is a JSON file of cases: an input or a glob, and perhaps a preset, settings, passes and "
          "a tolerance. A case without a preset checks the input itself, such as a game's own "
          "screenshot. A case without a golden fails.",
      .operands = {{"SUITE", "The suite's JSON file. Its paths start at its folder."}},
      .options = with_report_options(
          {{"update", "", "Store the goldens that are missing or fail, and list those that no case uses.",
            'u'},
           folder("init", "Write SUITE, with a case for every still and clip in this folder."),
           {.name = "preset",
            .value = "PRESET",
            .help = "With --init, the preset of those cases.",
            .letter = 'p',
            .complete = Complete::preset},
           {.name = "case",
            .value = "NAME",
            .help = "Run only this case, or the cases in this group. `*` and `?` are wildcards.",
            .repeatable = true},
           {"shard", "K/N", "Run only the Kth of N parts of the cases, from 1."},
           {"list", "", "Print the cases' names and run none."},
           folder("heat-map", "Write NAME.heat.png here for each failure."),
           folder("save-actual", "Write NAME.actual.png here for each failure.")}),
      .examples = {{"Start a suite from a game's screenshots",
                    "halation golden suite.json --init shots/ --update"},
                   {"Check it in CI", "halation golden suite.json --html report.html --junit report.xml"},
                   {"Accept a change to some cases", "halation golden suite.json --update --case 'menu*'"}},
      .computes = true,
      .run = run};
}

}  // namespace halation::cli
