#include "cli/look_options.h"

#include <limits>

#include "render/size.h"
#include "render/still_loader.h"

namespace halation::cli {

Size size_option(const Arguments& arguments, const std::string& name) {
  return arguments.has(name) ? parse_size(arguments.text(name), "--" + name) : Size();
}

std::vector<Option> around_look_options(std::vector<Option> before, const std::vector<Option>& after) {
  const std::vector<Option> shared = {
      {.name = "preset",
       .value = "PRESET",
       .help = "A preset's name, or a JSON file.",
       .letter = 'p',
       .complete = Complete::preset},
      {.name = "filter",
       .value = "NODE",
       .help = "One node, such as `gaussian_blur:sigma=8`, run after the preset.",
       .letter = 'f',
       .repeatable = true,
       .complete = Complete::node},
      {.name = "set", .value = "KEY=VALUE", .help = "A parameter of the preset.", .repeatable = true},
      {.name = "pass",
       .value = "NAME=SOURCE",
       .help = "An extra input, such as `depth` or `sky`: a still, a clip, a folder matched by name, or a "
               "path with "
               "`{stem}`.",
       .repeatable = true},
      {.name = "layer",
       .value = "PASS=LAYER",
       .help = "The EXR layer that holds a pass, in the pass's file or else in the input. `source` is the "
               "picture.",
       .repeatable = true},
      {"depth", "ENCODING",
       "How the depth pass is stored, such as `reversed:near=0.05:far=4000`. Default: by its format."},
      {"node", "ID", "Output this node of the preset in place of the last."},
      {"seed", "N", "The seed of all noise. Default: 0."},
      {"time", "SECONDS", "The time of a still, or of a clip's first frame. Default: 0."},
      {"pixel-scale", "X",
       "Multiplies lengths. Default: the height over the preset's `reference_height`; for `-f`, 1."},
      {"size", "WxH", "The output's size. `1280x` or `x720` keeps the aspect."},
      {"split", "X", "Show the input left of this fraction of the width, and the result right of it."},
  };
  before.insert(before.end(), shared.begin(), shared.end());
  before.insert(before.end(), after.begin(), after.end());
  return before;
}

std::string preset_argument(const std::string& text) { return text == "-" ? "/dev/stdin" : text; }

LookRequest look_request(const Arguments& arguments) {
  return {.preset = preset_argument(arguments.text("preset")),
          .filters = arguments.list("filter"),
          .settings = arguments.list("set"),
          .node = arguments.text("node"),
          .read_picture = read_picture};
}

PassRequest pass_request(const Arguments& arguments) {
  const std::map<std::string, std::string> sources = arguments.pairs("pass");
  return {{sources.begin(), sources.end()}, arguments.pairs("layer")};
}

RenderOptions render_options(const Arguments& arguments) {
  return {.seed = static_cast<std::uint64_t>(
              arguments.integer("seed", 0, std::numeric_limits<std::int64_t>::max()).value_or(0)),
          .pixel_scale = arguments.number("pixel-scale", 0.001, 1000),
          .size = size_option(arguments, "size"),
          .split = arguments.number("split", 0, 1),
          .depth = arguments.text("depth"),
          .profile = arguments.has("profile")};
}

double start_time(const Arguments& arguments) { return arguments.number("time", -1e7, 1e7).value_or(0); }

}  // namespace halation::cli
