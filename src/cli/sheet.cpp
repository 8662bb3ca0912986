#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "cli/console.h"
#include "cli/look_options.h"
#include "halation/error.h"
#include "render/contact_sheet.h"
#include "render/output_guard.h"
#include "render/still_loader.h"

namespace halation::cli {
namespace {

namespace fs = std::filesystem;

constexpr int max_values = 256;

struct Cell {
  std::string label;
  Look look;
  double time = 0;
};

/// `A:B` or `A:B:COUNT`. Whole ends that are far enough apart give whole values, which every parameter takes.
std::vector<std::string> values_of_range(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ':');
  const std::optional<double> first = parse_number(parts[0]);
  const std::optional<double> last = parse_number(parts[1]);
  const std::int64_t count = parts.size() == 2 ? 6 : parse_integer(parts[2]).value_or(0);
  if (!first || !last || parts.size() > 3 || count < 2 || count > max_values) {
    throw UsageError(
        fmt::format("--vary: '{}' is not a range. Write FROM:TO or FROM:TO:COUNT, with 2 to {} values.", text,
                    max_values));
  }
  const bool whole =
      parse_integer(parts[0]) && parse_integer(parts[1]) && std::abs(*last - *first) >= count - 1;
  std::vector<std::string> values;
  for (int i = 0; i < count; ++i) {
    const double value = std::lerp(*first, *last, i / (count - 1.0));
    values.push_back(whole ? fmt::format("{}", std::llround(value)) : fmt::format("{:.6g}", value));
  }
  return values;
}

/// Splits at the commas outside brackets, so that a value may be `vec3(1,0,0)`.
std::vector<std::string> values_of_list(std::string_view text) {
  std::vector<std::string> values(1);
  int depth = 0;
  for (const char letter : text) {
    depth += (letter == '(' || letter == '[') - (letter == ')' || letter == ']');
    if (letter == ',' && depth == 0) {
      values.emplace_back();
    } else {
      values.back() += letter;
    }
  }
  if (values.size() > max_values)
    throw UsageError(fmt::format("--vary: give at most {} values.", max_values));
  return values;
}

std::vector<Cell> cells_of_values(const Arguments& arguments, const LookRequest& request, double time) {
  const auto [key, text] = *arguments.pairs("vary").begin();
  std::vector<Cell> cells;
  for (const std::string& value :
       text.find(':') == std::string::npos ? values_of_list(text) : values_of_range(text)) {
    const std::string setting = fmt::format("{}={}", key, trim(value));
    LookRequest varied = request;
    if (key == "time") {
      time = start_time({.options = {{"time", {value}}}});
    } else if (request.preset.empty()) {
      varied.filters.back() += ":" + setting;
    } else {
      varied.settings.push_back(setting);
    }
    cells.push_back({setting, Look(varied), time});
  }
  return cells;
}

std::vector<Cell> cells_of_stages(const LookRequest& request, double time) {
  std::vector<Cell> cells{{"input", Look()}};
  LookRequest stage = request;
  stage.filters.clear();
  for (const std::string& id : Look(stage).node_ids()) {
    stage.node = id;
    cells.push_back({fmt::format("{}. {}", cells.size(), id), Look(stage), time});
  }
  stage.node = request.node;
  for (const std::string& filter : request.filters) {
    stage.filters.push_back(filter);
    cells.push_back({fmt::format("{}. {}", cells.size(), filter), Look(stage), time});
  }
  return cells;
}

std::vector<Cell> cells_of_presets(LookRequest request, double time, Console& console) {
  if (!request.settings.empty() || !request.node.empty()) {
    throw UsageError("--set and --node belong to one preset. Name it with -p.");
  }
  std::vector<Cell> cells{{"input", Look(request), time}};
  for (const std::string& name : preset_names()) {
    request.preset = name;
    try {
      cells.push_back({name, Look(request), time});
    } catch (const UsageError& error) {
      console.say(fmt::format("left out {}: {}", name, error.what()));
    }
  }
  return cells;
}

bool shows_all_presets(const Arguments& arguments) {
  return !arguments.has("vary") && !arguments.has("stages") && !arguments.has("preset");
}

std::vector<Cell> choose_cells(const Arguments& arguments, Console& console) {
  const LookRequest request = look_request(arguments);
  const double time = start_time(arguments);
  if (shows_all_presets(arguments)) return cells_of_presets(request, time, console);
  if (arguments.has("vary") && arguments.has("stages")) {
    throw UsageError("--vary and --stages make different sheets. Keep one.");
  }
  if (request.preset.empty() && request.filters.empty()) {
    throw UsageError("--vary and --stages need a look. Name a preset with -p or a node with -f.");
  }
  if (arguments.has("vary")) return cells_of_values(arguments, request, time);
  if (arguments.has("stages")) return cells_of_stages(request, time);
  return {{"input", Look()}, {request.preset, Look(request), time}};
}

std::vector<PassUse> passes_of_all(const std::vector<Cell>& cells) {
  std::vector<PassUse> uses;
  for (const Cell& cell : cells) {
    for (const PassUse& use : cell.look.passes()) {
      if (std::ranges::count(uses, use.name, &PassUse::name) == 0) uses.push_back(use);
    }
  }
  return uses;
}

void leave_out_for_want_of_passes(std::vector<Cell>& cells, const Passes& passes, Console& console) {
  std::erase_if(cells, [&](const Cell& cell) {
    for (const PassUse& use : cell.look.passes()) {
      if (!use.required || passes.contains(use.name) || &cell == cells.data()) continue;
      console.say(fmt::format("left out {}, which needs --pass {}=SOURCE.", cell.label, use.name));
      return true;
    }
    return false;
  });
}

StillFormat output_format(const fs::path& output) {
  const std::string extension = output == "-" ? "png" : output.extension().string();
  const std::optional<StillFormat> format = still_format_of_extension(extension);
  if (format && is_writable(*format)) return *format;
  throw UsageError(fmt::format("{}: a sheet is a still. End the name with one of: {}.", output.string(),
                               join(writable_still_extensions())));
}

int run(const Arguments& arguments) {
  const fs::path input = arguments.operands[0];
  const fs::path output = arguments.text("output");
  const StillFormat format = output_format(output);
  const RenderOptions options = render_options(arguments);
  const std::optional<std::int64_t> cell_width = arguments.integer("cell-width", 64, max_frame_side);
  const int columns = arguments.integer("columns", 1, max_values).value_or(0);
  Console console;
  std::vector<Cell> cells = choose_cells(arguments, console);

  const std::vector<PassUse> uses = passes_of_all(cells);
  const PassRequest passes = pass_request(arguments);
  require_passes_are_read(uses, passes);
  const PassPairing pairing(passes);
  std::vector<fs::path> read{input};
  for (const auto& [pass, file] : pairing.pair(input.filename()).sources) read.push_back(file);
  for (const Cell& cell : cells) read.insert(read.end(), cell.look.files().begin(), cell.look.files().end());
  require_not_inputs({output}, read);
  OutputFile file(output, arguments.has("overwrite") ? IfExists::replace : IfExists::refuse);

  const Still still = StillLoader(uses, pairing).load(input);
  if (shows_all_presets(arguments)) leave_out_for_want_of_passes(cells, still.passes, console);
  const Size full = Renderer(Look(), options).output_size(still.frame);
  const int width = cell_width.value_or(std::clamp(full.width, 160, 640));
  const auto height =
      std::clamp<std::int64_t>(std::int64_t{width} * full.height / full.width, 1, full.height);
  ContactSheet sheet(static_cast<int>(cells.size()), {width, static_cast<int>(height)}, columns);

  std::set<std::string> notes;
  for (const Cell& cell : cells) {
    Renderer renderer(cell.look, options);
    sheet.add(renderer.render(still.frame, PixelFormat::rgb(), still.passes, {0, cell.time}), cell.label,
              arguments.has("crop"));
    for (const std::string& note : renderer.notes()) {
      if (notes.insert(note).second) console.say(note);
    }
  }
  file.write(encode_still(convert(sheet.frame(), still_pixel_format(format, sheet.frame().format)), format));
  file.commit();
  return exit_done;
}

}  // namespace

Command sheet_command() {
  return {
      .name = "sheet",
      .summary =
          "Make a labelled contact sheet of presets, of one parameter's values, or of a look's stages.",
      .details =
          "By default it shows every preset whose passes are at hand. Each cell is rendered at full size, as "
          "`render` would, and then shrunk.",
      .operands = {{"INPUT", "A still, or a clip whose first frame is used."}},
      .options = around_look_options(
          {{.name = "output",
            .value = "OUTPUT",
            .help = "The picture to write.",
            .letter = 'o',
            .required = true,
            .complete = Complete::file},
           {"vary", "KEY=VALUES",
            "One cell for each value: `FROM:TO`, `FROM:TO:COUNT` or `A,B,C`. The key is `time`, a parameter "
            "of the preset or, without a preset, one of the last filter."},
           {"stages", "", "One cell for each node of the look."},
           {"columns", "N", "The cells in a row."},
           {"cell-width", "PIXELS", "The width of a cell. Default: 640, or the picture's if that is less."},
           {"crop", "", "Show each picture's middle pixel for pixel, to judge grain, dither and masks."},
           {"overwrite", "", "Replace an existing output.", 'y'}},
          {}),
      .examples = {{"Every preset", "halation sheet shot.png -o presets.png"},
                   {"Four strengths of a blur",
                    "halation sheet shot.png -f gaussian_blur --vary sigma=2:20:4 -o blurs.png"},
                   {"How a preset is built", "halation sheet shot.png -p kuiper --stages -o stages.png"}},
      .computes = true,
      .run = run};
}

}  // namespace halation::cli
