#include <fmt/core.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "base/json.h"
#include "cli/console.h"
#include "cli/look_options.h"
#include "kernels/simd.h"
#include "render/still_loader.h"

namespace halation::cli {
namespace {

constexpr double frames_a_second = 60;

const std::map<std::string, PixelFormat>& pixel_formats() {
  static const std::map<std::string, PixelFormat> formats = {
      {"rgb8", PixelFormat::rgb()},
      {"rgba8", PixelFormat::rgb(SampleType::u8, true)},
      {"rgb16", PixelFormat::rgb(SampleType::u16)},
      {"rgba16", PixelFormat::rgb(SampleType::u16, true)},
      {"yuv420p", {.model = ColorModel::yuv, .chroma_shift_x = 1, .chroma_shift_y = 1}},
      {"yuv420p10",
       {.model = ColorModel::yuv,
        .type = SampleType::u16,
        .bits = 10,
        .chroma_shift_x = 1,
        .chroma_shift_y = 1}},
  };
  return formats;
}

std::vector<std::string> pixel_format_names() {
  std::vector<std::string> names;
  for (const auto& [name, format] : pixel_formats()) names.push_back(name);
  return names;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

int run(const Arguments& arguments) {
  const std::int64_t frames = arguments.integer("frames", 1, 10'000'000).value_or(100);
  const std::string format_name = arguments.has("format") ? arguments.text("format") : "rgb8";
  const PixelFormat& format = pixel_formats().at(format_name);
  const RenderOptions options = render_options(arguments);
  const RenderOptions input_options{.size = size_option(arguments, "input-size")};
  const double time = start_time(arguments);
  const Look look(look_request(arguments));

  Still still = StillLoader(look, pass_request(arguments)).load(arguments.operands[0]);
  still.frame = Renderer(Look(), input_options).render(still.frame, format);
  Renderer renderer(look, options);
  const Frame output = Frame::allocate(renderer.output_size(still.frame, still.passes), format);

  std::vector<double> milliseconds;
  milliseconds.reserve(frames);
  Stopwatch stopwatch;
  for (std::int64_t frame = 0; frame < frames; ++frame) {
    renderer.render_into(still.frame, output, still.passes, {frame, time + frame / frames_a_second});
    milliseconds.push_back(1000 * stopwatch.lap());
  }

  Console console;
  for (const std::string& note : renderer.notes()) console.say(note);
  const double middle = median(milliseconds);
  const double mean = std::accumulate(milliseconds.begin(), milliseconds.end(), 0.0) / frames;
  const int threads = tbb::this_task_arena::max_concurrency();
  const std::string chosen = arguments.text("simd");
  const std::string simd = chosen.empty() || chosen == "best" ? simd_targets().front() : chosen;
  if (!arguments.has("json")) {
    fmt::print("median {:.3f} ms, mean {:.3f} ms a frame ({:.1f} frames/s; {} of {}x{} {}, {}, {})\n", middle,
               mean, 1000 / mean, counted(frames, "frame"), output.size.width, output.size.height,
               format_name, counted(threads, "thread"), simd);
    if (options.profile) fmt::print("{}", profile_table(renderer.profile(), frames));
    return exit_done;
  }
  Json result = {{"version", 1},
                 {"frames", frames},
                 {"width", output.size.width},
                 {"height", output.size.height},
                 {"format", format_name},
                 {"threads", threads},
                 {"simd", simd},
                 {"median_ms", middle},
                 {"mean_ms", mean},
                 {"min_ms", std::ranges::min(milliseconds)},
                 {"first_ms", milliseconds.front()}};
  for (const StageTime& stage : options.profile ? renderer.profile() : std::vector<StageTime>()) {
    result["stages"].push_back({{"name", stage.name}, {"ms", 1000 * stage.seconds / frames}});
  }
  fmt::print("{}\n", result.dump(2));
  return exit_done;
}

}  // namespace

Command bench_command() {
  return {
      .name = "bench",
      .summary = "Time a look on one frame, from memory to memory.",
      .details =
          "Decodes one frame and renders it again and again through the code that `render` uses, with the "
          "frame number and the time advancing at 60 frames a second. Nothing that depends on the input's "
          "pixels is reused. Every frame counts, the first included.",
      .operands = {{"INPUT", "A still, or a clip whose first frame is used."}},
      .options = around_look_options({{"frames", "N", "How many times to render. Default: 100."}},
                                     {{"input-size", "WxH", "Resize the input first, outside the timing."},
                                      {.name = "format",
                                       .value = "NAME",
                                       .help = "The pixels going in and coming out. Default: `rgb8`.",
                                       .choices = pixel_format_names()},
                                      {"profile", "", "Print the time of each stage."},
                                      {"json", "", "Print the figures as JSON."}}),
      .examples =
          {{"A preset", "halation bench shot.png --frames 200 -p kuiper"},
           {"The stages of one node at 4K, on one thread",
            "halation bench shot.png --frames 20 -f bloom --input-size 3840x2160 --threads 1 --profile"}},
      .computes = true,
      .run = run};
}

}  // namespace halation::cli
