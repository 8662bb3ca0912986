#pragma once

#include <vector>

#include "cli/command.h"
#include "compare/comparison.h"
#include "compare/run.h"

// What `compare` and `golden` share.
namespace halation::cli {

/// Appends the options for figures and reports.
std::vector<Option> with_report_options(std::vector<Option> options);

/// The reports that those options ask for.
Outputs requested_outputs(const Arguments& arguments);

/// Executes `run`, printing as it goes, and returns the exit status. A lone pair gets a table of its figures.
int deliver_verdict(const Run& run, const Outputs& outputs, const Arguments& arguments, bool is_lone_pair);

}  // namespace halation::cli
