#include "cli/render.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "cli/look_options.h"
#include "halation/error.h"

namespace halation::cli {
namespace {

ClipJob shared_settings(const Arguments& arguments) {
  ClipJob settings{.audio = arguments.text("audio"),
                   .duration = arguments.number("duration", 0.001, 1e6),
                   .time = start_time(arguments),
                   .look = look_request(arguments),
                   .render = render_options(arguments),
                   .encoder = {.codec = arguments.text("codec"),
                               .crf = arguments.number("crf", 0, 255),
                               .pixel_format = arguments.text("pixel-format"),
                               .options = arguments.pairs("encoder-option")}};
  if (arguments.has("fps")) settings.fps = parse_frame_rate(arguments.text("fps"));
  if (arguments.has("frames")) settings.frames = FrameRange::parse(arguments.text("frames"));
  settings.write.quality = arguments.integer("quality", 1, 100);
  return settings;
}

BatchRequest batch_request(const Arguments& arguments) {
  BatchRequest request{.inputs = {arguments.operands.begin(), arguments.operands.end()},
                       .output = arguments.text("output"),
                       .extension = arguments.text("ext"),
                       .sequence = arguments.has("sequence"),
                       .overwrite = arguments.has("overwrite"),
                       .skip_existing = arguments.has("skip-existing"),
                       .passes = pass_request(arguments),
                       .settings = shared_settings(arguments)};
  if (request.extension.size() > 1 && request.extension.starts_with('.')) request.extension.erase(0, 1);
  if (arguments.has("shard")) request.shard = Shard::parse(arguments.text("shard"));
  if (request.overwrite && request.skip_existing) {
    throw UsageError("--overwrite and --skip-existing contradict each other. Keep one.");
  }
  auto pipes = std::ranges::count(request.inputs, "-") + (request.settings.audio == "-" ? 1 : 0);
  pipes += arguments.text("preset") == "-" ? 1 : 0;
  for (const auto& [pass, source] : request.passes.sources) pipes += source == "-" ? 1 : 0;
  if (pipes > 1) throw UsageError("standard input (-) can be read only once. Put the other inputs in files.");
  if (arguments.has("watch") && (pipes > 0 || request.output == "-")) {
    throw UsageError("--watch needs files, since a pipe (-) cannot be used again.");
  }
  return request;
}

/// Why a flag would change nothing; empty if all apply. A shard or a resumed batch may lack the jobs that a
/// flag is for.
std::string idle_flag(const Arguments& arguments, const BatchPlan& plan) {
  if (arguments.has("shard") || plan.existing > 0 || plan.jobs.empty()) return "";
  const auto has_quality = [](const Job& job) {
    return job.format == StillFormat::jpeg || job.format == StillFormat::webp;
  };
  if (arguments.has("quality") && std::ranges::none_of(plan.jobs, has_quality)) {
    return "--quality is for JPEG and WebP outputs, and there are none. Drop it; a clip takes --crf.";
  }
  if (std::ranges::any_of(plan.jobs, &Job::is_clip)) return "";
  for (const char* flag : {"fps", "audio", "frames", "codec", "crf", "pixel-format", "encoder-option"}) {
    if (!arguments.has(flag)) continue;
    return fmt::format(
        "--{} is for clips, and these are stills. Drop it, or make a clip with --sequence or --duration.",
        flag);
  }
  return "";
}

std::string summary(const BatchPlan& plan, const BatchReport& report, double seconds) {
  std::string text = fmt::format("rendered {} in {:.2f} s", counted(report.written.size(), "file"), seconds);
  if (report.failed > 0) text += fmt::format("; {} failed", report.failed);
  if (plan.existing > 0) text += fmt::format("; skipped {} already rendered", plan.existing);
  if (plan.not_media > 0) text += fmt::format("; skipped {} (not media)", counted(plan.not_media, "file"));
  if (plan.passes > 0) text += fmt::format("; read {} as passes", counted(plan.passes, "file"));
  return text + ".";
}

int run(const Arguments& arguments) {
  const BatchRequest request = batch_request(arguments);
  if (arguments.has("watch")) watch(request);

  const Look look(request.settings.look);
  require_passes_are_read(look.passes(), request.passes);
  const PassPairing pairing(request.passes);
  const BatchPlan plan = plan_batch(request, look, pairing);

  Console console;
  if (const std::string cause = idle_flag(arguments, plan); !cause.empty()) {
    // A script must not fail for what its folder happens to hold today.
    if (!plan.jobs.front().inputs.front().found_in_folder) throw UsageError(cause);
    console.say(cause);
  }
  if (request.inputs.size() > 1 && !request.sequence && has_media_extension(request.output)) {
    console.say(fmt::format("{} is a folder, as there are several inputs. --sequence makes them one clip.",
                            request.output.string()));
  }
  const BatchReport report = run_and_report(request, plan, look, pairing, console);
  if (report.failed == 0) return exit_done;
  // If the arguments suited some of the files, the fault lies with the others.
  return report.mistaken == report.failed && report.written.empty() ? exit_usage : exit_media;
}

}  // namespace

BatchReport run_and_report(const BatchRequest& request, const BatchPlan& plan, const Look& look,
                           const PassPairing& pairing, Console& console) {
  const Stopwatch stopwatch;
  const BatchListener listener{.progress = [&](const std::string& label, std::int64_t done,
                                               std::int64_t total) { console.progress(label, done, total); },
                               .say = [&](const std::string& message) { console.say(message); }};
  BatchReport report = run_batch(request, plan, look, pairing, listener);
  console.clear();
  std::fputs(profile_table(report.profile, report.frames).c_str(), stderr);

  const bool is_lone_failure = report.failed == 1 && report.written.empty();
  const bool has_skipped = plan.existing + plan.not_media + plan.passes > 0;
  if (has_skipped || (!is_lone_failure && (report.failed > 0 || console.is_terminal()))) {
    console.say(summary(plan, report, stopwatch.elapsed()));
  }
  return report;
}

Command render_command() {
  return {
      .name = "render",
      .summary = "Give stills, folders and clips a look.",
      .details =
          "With neither a preset nor a filter, it is a plain conversion. Inputs go by their content, outputs "
          "by their extension. Paths are literal, and `-` is standard input or output. In a batch, a bad "
          "file is reported and the rest go on.",
      .operands = {{.name = "INPUT", .help = "A still, a clip or a folder.", .repeatable = true}},
      .options = around_look_options(
          {{.name = "output",
            .value = "OUTPUT",
            .help = "A file, or a folder: it exists, ends in `/`, or there are several inputs. Input folders "
                    "keep "
                    "their tree.",
            .letter = 'o',
            .required = true,
            .complete = Complete::file}},
          {{"ext", "FORMAT",
            "The format inside an output folder or on standard output. Default: the input's. A clip with a "
            "still's format becomes numbered frames."},
           {"overwrite", "", "Replace existing outputs. An input is never replaced.", 'y'},
           {"skip-existing", "", "Keep existing outputs, to resume a batch."},
           {"quality", "N", "1 to 100, for JPEG and WebP. Default: 95 for JPEG, lossless for WebP."},
           {"sequence", "", "Read the inputs as the frames of one clip, in numeric order."},
           {"fps", "RATE", "The rate of a sequence or a still (default: 30), or a constant rate for a clip."},
           {.name = "audio", .value = "FILE", .help = "The sound of the clip.", .complete = Complete::file},
           {"duration", "SECONDS", "Make a clip of this length from a still."},
           {"frames", "A:B", "Render frames A up to but not including B, counted from 0."},
           {"shard", "K/N", "Render the Kth of N parts of a batch or a clip, counted from 1."},
           {"codec", "NAME", "FFmpeg's video encoder, such as `libx265` or `ffv1`."},
           {"crf", "N", "The encoder's constant rate factor. Lower is better and larger."},
           {"pixel-format", "NAME", "FFmpeg's pixel format, such as `yuv444p10le`."},
           {.name = "encoder-option",
            .value = "KEY=VALUE",
            .help = "An option of the encoder, such as `preset=ultrafast`.",
            .repeatable = true},
           {"watch", "", "Render again whenever the preset's files, an input or a pass changes."},
           {"profile", "", "Print where the time went: decoding, each stage, encoding."}}),
      .examples = {{"One screenshot", "halation render shot.png -p kuiper -o kuiper.png"},
                   {"A folder, as JPEGs", "halation render shots -p limbo --ext jpg -o out/"},
                   {"Single nodes",
                    "halation render shot.png -f gaussian_blur:sigma=8 -f vignette -o soft.png"},
                   {"Fog by each shot's depth",
                    "halation render shots -p slumberland --pass 'depth=depth/{stem}.exr' -o foggy/"},
                   {"A clip, with its sound", "halation render play.mp4 -p psx -o psx.mp4"},
                   {"Numbered frames to a clip",
                    "halation render frames --sequence --fps 60 --audio sound.wav -o trailer.mp4"}},
      .computes = true,
      .run = run};
}

}  // namespace halation::cli
