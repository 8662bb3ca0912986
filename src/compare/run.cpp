#include "compare/run.h"

#include <fmt/core.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <chrono>
#include <set>

#include "compare/heat_map.h"
#include "compare/html_report.h"
#include "halation/error.h"
#include "media/still/still.h"
#include "preset/renderer.h"
#include "render/output_guard.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

fs::path heat_map_path(const Outputs& outputs, const std::string& name) {
  return outputs.heat_maps.empty() ? outputs.heat_map : outputs.heat_maps / (name + ".heat.png");
}

fs::path actual_path(const Outputs& outputs, const std::string& name) {
  return outputs.actuals.empty() ? fs::path() : outputs.actuals / (name + ".actual.png");
}

StillFormat format_to_write(const fs::path& path) {
  const auto format = path == "-" ? StillFormat::png : still_format_of_extension(path.extension().string());
  if (format && is_writable(*format)) return *format;
  throw UsageError(
      fmt::format("{}: not a kind of picture that can be written. End it in .png.", path.string()));
}

void refuse_clashes(const Run& run, const Outputs& outputs) {
  std::vector<fs::path> inputs = run.other_inputs;
  std::vector<fs::path> written = {outputs.json, outputs.junit, outputs.html};
  for (const Check& check : run.checks) {
    inputs.insert(inputs.end(), {check.actual, check.expected});
    written.insert(written.end(), {heat_map_path(outputs, check.name), actual_path(outputs, check.name)});
  }
  std::erase(written, fs::path());
  require_not_inputs(written, inputs);
  std::set<fs::path> taken;
  for (const fs::path& path : written) {
    if (!taken.insert(fs::absolute(path).lexically_normal()).second) {
      throw UsageError(fmt::format("{}: two outputs share this name. Give each its own.", path.string()));
    }
  }
}

void write_picture(const fs::path& path, const Frame& frame) {
  const StillFormat format = format_to_write(path);
  write_still(path, convert(frame, still_pixel_format(format, frame.format)), format);
}

Result attempt(const Check& check) {
  try {
    return check.run();
  } catch (const UsageError& error) {
    return {.status = Status::error, .is_usage_error = true, .reason = error.what()};
  } catch (const std::runtime_error& error) {
    return {.status = Status::error, .reason = error.what()};
  }
}

Result perform(const Check& check, const Outputs& outputs) {
  const auto start = std::chrono::steady_clock::now();
  Result result = attempt(check);
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  result.name = check.name;
  result.actual = check.actual;
  result.expected = check.expected;

  const Evidence& evidence = result.evidence;
  const fs::path heat = result.failed() ? heat_map_path(outputs, check.name) : outputs.heat_map;
  if (!heat.empty() && evidence.is_comparable()) write_picture(heat, heat_map(evidence));
  if (!outputs.actuals.empty() && result.failed() && evidence.actual) {
    write_picture(actual_path(outputs, check.name), *evidence.actual);
  }
  return result;
}

}  // namespace

Report execute(const Run& run, const Outputs& outputs, const std::function<void(const Result&)>& announce) {
  refuse_clashes(run, outputs);
  if (!outputs.heat_map.empty()) format_to_write(outputs.heat_map);
  // Opened first, so that a bad path shows before the work rather than after.
  const auto open = [](const fs::path& path) {
    return path.empty() ? nullptr : std::make_unique<OutputFile>(path);
  };
  const auto json = open(outputs.json);
  const auto junit = open(outputs.junit);
  const auto html = open(outputs.html);

  Report report{run.title, {}, run.stale};
  std::optional<HtmlReport> page;
  if (html) page.emplace([&](std::string_view piece) { html->write(piece); });
  std::size_t dealt = 0;
  const auto deal = [&](tbb::flow_control& flow) {
    if (dealt >= run.checks.size()) flow.stop();
    return dealt++;
  };
  // Isolated, or a thread that waits within one check would start on another and hold up the first.
  const auto work = [&](std::size_t index) {
    return tbb::this_task_arena::isolate([&] { return perform(run.checks[index], outputs); });
  };
  const auto collect = [&](Result result) {
    announce(result);
    if (page && (result.status != Status::passed || run.checks.size() == 1)) {
      tbb::this_task_arena::isolate([&] { page->add(report.results.size(), result); });
    }
    result.evidence = {};
    report.results.push_back(std::move(result));
  };
  tbb::parallel_pipeline(2 * tbb::this_task_arena::max_concurrency(),
                         tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, deal) &
                             tbb::make_filter<std::size_t, Result>(tbb::filter_mode::parallel, work) &
                             tbb::make_filter<Result, void>(tbb::filter_mode::serial_in_order, collect));

  if (json) json->write(json_report(report));
  if (junit) junit->write(junit_report(report));
  if (page) page->finish(report);
  for (OutputFile* file : {json.get(), junit.get(), html.get()}) {
    if (file != nullptr) file->commit();
  }
  return report;
}

}  // namespace halation
