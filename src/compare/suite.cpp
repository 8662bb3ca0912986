#include "compare/suite.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/json.h"
#include "base/text.h"
#include "compare/pairs.h"
#include "halation/error.h"
#include "media/output_file.h"
#include "render/size.h"
#include "render/still_loader.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

constexpr int suite_version = 1;
constexpr std::size_t max_suite_bytes = 16 << 20;

/// A value in a suite, with the words that say where it is.
struct Field {
  const Json& json;
  std::string place;

  [[noreturn]] void fail(const std::string& wanted) const {
    throw UsageError(fmt::format("{}: expected {}, found {:.60}.", place, wanted, json.dump()));
  }
  std::optional<Field> find(const std::string& key) const {
    if (!json.contains(key)) return std::nullopt;
    return Field{json[key], place + (place.ends_with(':') ? " " : ".") + key};
  }
  std::string text() const {
    std::string value = json.is_string() ? json.get<std::string>() : "";
    if (value.empty() || value.find('\0') != std::string::npos) fail("some text in quotes");
    return value;
  }
  double number(double min, double max) const {
    if (!json.is_number() || json < min || json > max) fail(fmt::format("a number from {} to {}", min, max));
    return json;
  }
  /// As it would be typed on the command line.
  std::string spelling() const {
    if (!json.is_array()) return json.is_string() ? text() : json.dump();
    std::vector<std::string> parts;
    for (const Field& item : items()) parts.push_back(item.spelling());
    return join(parts, ",");
  }
  std::vector<Field> items() const {
    if (!json.is_array()) fail("a list in [ ]");
    std::vector<Field> all;
    for (const Json& item : json) all.push_back({item, fmt::format("{}[{}]", place, all.size())});
    return all;
  }
  std::vector<std::pair<std::string, Field>> members() const {
    if (!json.is_object()) fail("an object in { }");
    std::vector<std::pair<std::string, Field>> all;
    for (const auto& item : json.items())
      all.emplace_back(item.key(), Field{item.value(), place + "." + item.key()});
    return all;
  }
  /// Runs a parser that is shared with a flag, and says where the value came from.
  template <class Parse>
  auto parsed(const Parse& parse) const {
    try {
      return parse(spelling());
    } catch (const UsageError& error) {
      const std::string_view cause = error.what();
      const std::size_t flag_end = cause.starts_with("--") ? cause.find(' ') + 1 : 0;
      throw UsageError(fmt::format("{}: {}", place, cause.substr(flag_end)));
    }
  }
};

void read_tolerance(const Field& field, Tolerance& tolerance) {
  std::vector<std::string> names;
  names.reserve(tolerance_keys.size());
  for (const ToleranceKey& key : tolerance_keys) names.emplace_back(key.name);
  require_known_keys(field.json, names, field.place);
  for (const ToleranceKey& key : tolerance_keys) {
    if (const auto limit = field.find(std::string(key.name))) {
      tolerance.*key.member = limit->json.is_null() ? std::nullopt : std::optional(limit->number(0, key.max));
    }
  }
}

/// Reads the keys that both a suite and a case may have, over what `recipe` holds.
void read_judging(const Field& owner, const fs::path& folder, Recipe& recipe) {
  Criteria& criteria = recipe.criteria;
  if (const auto tolerance = owner.find("tolerance")) read_tolerance(*tolerance, criteria.tolerance);
  if (const auto mask = owner.find("mask"))
    criteria.ignored.mask = mask->json.is_null() ? "" : folder / mask->text();
  if (const auto ignore = owner.find("ignore")) {
    criteria.ignored.rectangles.clear();
    for (const Field& rectangle : ignore->items()) {
      if (!rectangle.json.is_array()) ignore->fail("a list of rectangles, such as [[0, 0, 200, 40]]");
      std::vector<double> numbers;
      for (const Field& number : rectangle.items()) numbers.push_back(number.number(-1e6, 1e6));
      criteria.ignored.rectangles.push_back(Rect::checked(numbers, rectangle.place));
    }
  }
  const auto pin = owner.find("pin");
  if (pin) {
    const std::string word = lowercase(trim(pin->text()));
    if (word != "picture" && word != "hash") pin->fail(R"("picture" or "hash")");
    recipe.pin = word == "hash" ? Pin::hash : Pin::picture;
  }

  // A hash can only be exact, so it must not swallow a request for leeway that was made beside or below it.
  if (owner.find("tolerance") || owner.find("mask") || owner.find("ignore")) {
    if (criteria.tolerance == Tolerance() && criteria.ignored.empty()) return;
    if (pin && recipe.pin == Pin::hash) {
      throw UsageError(pin->place +
                       R"(: a hash allows no tolerance, mask or ignore. Remove them, or pin a "picture".)");
    }
    recipe.pin = Pin::picture;
  }
}

void read_look(const Field& entry, const fs::path& folder, Recipe& recipe) {
  recipe.look.folder = folder;
  recipe.look.read_picture = read_picture;
  if (const auto preset = entry.find("preset")) recipe.look.preset = preset->text();
  if (const auto node = entry.find("node")) recipe.look.node = node->text();
  if (const auto filters = entry.find("filters")) {
    for (const Field& filter : filters->items()) recipe.look.filters.push_back(filter.text());
  }
  if (const auto settings = entry.find("settings")) {
    for (const auto& [key, value] : settings->members())
      recipe.look.settings.push_back(key + "=" + value.spelling());
  }
  if (const auto passes = entry.find("passes")) {
    for (const auto& [pass, source] : passes->members()) recipe.passes.sources[pass] = folder / source.text();
  }
  if (const auto layers = entry.find("layers")) {
    for (const auto& [pass, layer] : layers->members()) recipe.passes.layers[pass] = layer.text();
  }
}

void read_rendering(const Field& entry, Recipe& recipe) {
  if (const auto seed = entry.find("seed")) {
    const bool is_whole = seed->json.is_number_float() && std::fmod(seed->number(0, 1e15), 1) == 0;
    if (!is_whole && !seed->json.is_number_unsigned()) seed->fail("a whole number, 0 or more");
    recipe.render.seed = seed->json;
  }
  if (const auto scale = entry.find("pixel_scale")) recipe.render.pixel_scale = scale->number(0.001, 1000);
  if (const auto size = entry.find("size")) {
    recipe.render.size = size->parsed([](const std::string& text) { return parse_size(text, "--size"); });
  }
  if (const auto depth = entry.find("depth")) recipe.render.depth = depth->text();
  if (const auto time = entry.find("time")) recipe.time = time->number(-1e7, 1e7);
  if (const auto frames = entry.find("frames")) recipe.frames = frames->parsed(FrameRange::parse);
  if (const auto fps = entry.find("fps")) recipe.fps = fps->parsed(parse_frame_rate);
}

std::string read_name(const Field& field) {
  std::string name = field.text();
  if (std::ranges::any_of(split(name, '/'),
                          [](auto part) { return part.empty() || part.starts_with('.'); })) {
    field.fail("a name that can be a path in the goldens' folder, with no part empty or starting with a dot");
  }
  return name;
}

Recipe read_recipe(const Field& entry, const fs::path& folder, Recipe recipe) {
  require_known_keys(entry.json,
                     {"name",   "description", "input",     "preset", "filters", "settings", "node",
                      "passes", "layers",      "depth",     "seed",   "time",    "frames",   "fps",
                      "size",   "pixel_scale", "tolerance", "ignore", "mask",    "pin"},
                     entry.place);
  const auto input = entry.find("input");
  if (!input) throw UsageError(entry.place + ": there is no 'input'. Name a file, a folder or a glob.");
  recipe.place = entry.place;
  recipe.input = folder / input->text();
  if (const auto name = entry.find("name")) recipe.name = read_name(*name);
  read_look(entry, folder, recipe);
  read_rendering(entry, recipe);
  read_judging(entry, folder, recipe);
  return recipe;
}

}  // namespace

Suite Suite::read(const fs::path& file) {
  const Json json = parse_json(read_text_file(file, max_suite_bytes), file.string());
  const Field root{json, file.string() + ":"};
  // The version comes first, since a later one may well have keys that this does not know.
  const auto version = root.find("version");
  if (version && version->json != suite_version) {
    version->fail(
        fmt::format("the number {}, the latest that this release of Halation reads", suite_version));
  }
  require_known_keys(json,
                     {"version", "description", "goldens", "tolerance", "ignore", "mask", "pin", "cases"},
                     file.string());
  if (!version)
    throw UsageError(
        fmt::format(R"({} there is no 'version'. Add "version": {}.)", root.place, suite_version));
  const auto cases = root.find("cases");
  if (!cases || cases->items().empty()) {
    throw UsageError(root.place + " there are no cases, so nothing could fail. List some under 'cases'.");
  }

  const fs::path folder = file.parent_path();
  const auto goldens = root.find("goldens");
  Suite suite{file, folder / (goldens ? goldens->text() : file.stem().string() + ".goldens")};
  Recipe defaults;
  read_judging(root, folder, defaults);
  for (const Field& entry : cases->items()) suite.recipes.push_back(read_recipe(entry, folder, defaults));
  return suite;
}

void write_suite(const fs::path& file, const fs::path& folder, const std::string& preset) {
  if (fs::exists(file)) {
    throw UsageError(fmt::format("{}: exists already. Edit it, or give --init a new name.", file.string()));
  }
  if (list_media(folder, {}).empty()) {
    throw UsageError(
        fmt::format("{}: holds no still or clip to make cases of. Check the path.", folder.string()));
  }
  const auto from_suite = [&](const fs::path& path) {
    return fs::proximate(fs::absolute(path), fs::absolute(file).parent_path()).string();
  };
  Json entry = {{"input", from_suite(folder)}};
  if (!preset.empty()) {
    const Look checked(LookRequest{.preset = preset, .read_picture = read_picture});
    entry["preset"] = fs::is_regular_file(preset) ? from_suite(preset) : preset;
  }
  const Json json = {
      {"version", suite_version}, {"tolerance", Json::object()}, {"cases", Json::array({entry})}};
  write_file(file, json.dump(2) + "\n", IfExists::refuse);
}

}  // namespace halation
