#pragma once

#include "cli/console.h"
#include "render/batch.h"

namespace halation::cli {

/// Runs a plan with its progress, messages, summary and profile on `console`.
BatchReport run_and_report(const BatchRequest& request, const BatchPlan& plan, const Look& look,
                           const PassPairing& pairing, Console& console);

/// Renders, and again whenever the look's files, an input or a pass changes, until a signal ends it. Throws
/// for a mistake that no edit can mend.
[[noreturn]] void watch(BatchRequest request);

}  // namespace halation::cli
