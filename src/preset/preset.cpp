#include "preset/preset.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "base/text.h"
#include "preset/library.h"

namespace halation {
namespace {

using Kind = Parameter::Kind;

class Parser {
 public:
  Parser(PresetLoader& loader, const std::string& origin, const std::filesystem::path& folder)
      : loader_(loader), folder_(folder), names_(built_in_names().begin(), built_in_names().end()) {
    preset_.origin = origin;
    names_.insert({"source", "input", "original"});
  }

  Preset parse(const Json& root) {
    const std::string& origin = preset_.origin;
    if (root.is_object() && field(root, "version", 1.0, origin) != Preset::format_version) {
      fail(origin, fmt::format("version {} is not one that this Halation reads. Use {}, or upgrade Halation.",
                               root["version"].dump(), Preset::format_version));
    }
    require_known_keys(
        root,
        {"version", "description", "credit", "reference_height", "parameters", "passes", "nodes", "$schema"},
        origin);
    preset_.description = field(root, "description", std::string(), origin);
    preset_.credit = field(root, "credit", std::string(), origin);
    preset_.reference_height = field(root, "reference_height", 0.0, origin);
    if (root.contains("reference_height") &&
        (preset_.reference_height < 1 || preset_.reference_height > max_frame_side)) {
      fail(origin, fmt::format("reference_height {} is out of range. Use 1 to {}.", preset_.reference_height,
                               max_frame_side));
    }

    const Json parameters = section(root, "parameters", Json::object());
    for (const auto& item : parameters.items()) add_parameter(item.key(), item.value());
    add_amount();
    const Json passes = section(root, "passes", Json::object());
    for (const auto& item : passes.items()) add_pass(item.key(), item.value());
    const Json nodes = section(root, "nodes", Json::array());
    if (nodes.empty())
      fail(origin, R"(there are no nodes. Add "nodes": [{"type": "vignette"}], or the like.)");
    if (nodes.size() > Preset::max_steps) {
      fail(origin, fmt::format("{} nodes are more than the limit of {}. Use fewer.", nodes.size(),
                               Preset::max_steps));
    }
    for (const Json& node : nodes) add_step(node);
    return std::move(preset_);
  }

 private:
  [[noreturn]] static void fail(const std::string& place, const std::string& cause) {
    throw UsageError(place + ": " + cause);
  }

  template <class T>
  static T field(const Json& object, const char* key, const T& absent, const std::string& place) {
    if (!object.contains(key)) return absent;
    const Json& value = object[key];
    if (std::string_view(value.type_name()) != Json(absent).type_name()) {
      fail(place,
           fmt::format("{} is {:.60}. It must be a JSON {}.", key, value.dump(), Json(absent).type_name()));
    }
    return value.get<T>();
  }

  Json section(const Json& root, const char* key, const Json& empty) const {
    return field(root, key, empty, preset_.origin);
  }

  static std::size_t index_in(const std::vector<std::string>& names, const std::string& name,
                              const std::string& place) {
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) fail(place, fmt::format("unknown type '{}'. {}", name, suggest(name, names)));
    return found - names.begin();
  }

  void claim(const std::string& name, const std::string& place) {
    if (!is_identifier(name)) {
      fail(place,
           fmt::format("'{}' cannot be used in an expression. Use letters, digits and underscores.", name));
    }
    if (!names_.insert(name).second)
      fail(place, fmt::format("the name '{}' is taken. Choose another.", name));
  }

  static Kind kind_of(const Json& entry, const std::string& place) {
    if (entry.contains("choices")) return Kind::choice;
    if (entry.contains("type")) {
      constexpr Kind kinds[] = {Kind::number, Kind::integer, Kind::flag, Kind::pair, Kind::color, Kind::file};
      return kinds[index_in(parameter_type_names(), field(entry, "type", std::string(), place), place)];
    }
    const Json& initial = entry["default"];
    if (initial.is_array()) return initial.size() == 2 ? Kind::pair : Kind::color;
    if (initial.is_string() && initial.get<std::string>().starts_with('#')) return Kind::color;
    return initial.is_boolean() ? Kind::flag : Kind::number;
  }

  void add_parameter(const std::string& name, const Json& entry) {
    const std::string place = fmt::format("{}: parameters.{}", preset_.origin, name);
    claim(name, place);
    if (!entry.is_object())
      fail(place, fmt::format(R"(a parameter is an object. Write {{"default": {:.60}}}.)", entry.dump()));
    require_known_keys(entry, {"default", "min", "max", "help", "type", "choices"}, place);
    if (!entry.contains("default")) fail(place, R"(there is no "default". Add one.)");
    Parameter parameter{name, kind_of(entry, place)};
    parameter.min = field(entry, "min", parameter.kind == Kind::flag ? 0 : parameter.min, place);
    parameter.max = field(entry, "max", parameter.kind == Kind::flag ? 1 : parameter.max, place);
    if (parameter.min > parameter.max) fail(place, "min is above max. Swap them.");
    parameter.help = field(entry, "help", std::string(), place);
    for (const Json& choice : field(entry, "choices", Json::array(), place)) {
      if (!choice.is_string())
        fail(place, fmt::format("the choice {:.60} is not a string. Quote it.", choice.dump()));
      parameter.choices.push_back(choice.get<std::string>());
    }
    parameter.initial = setting_text(entry["default"], parameter, place);
    declare(parameter, place);
  }

  void declare(const Parameter& parameter, const std::string& place) {
    preset_.defaults.try_emplace(parameter.name, parameter, parameter.initial, place, folder_);
    preset_.parameters.push_back(parameter);
  }

  void add_amount() {
    if (!names_.insert("amount").second) return;
    declare(param::number("amount", "1", 0, 1, "Cross-fades from the input to the look."),
            preset_.origin + ": amount");
    preset_.fades = true;
  }

  void add_pass(const std::string& name, const Json& entry) {
    const std::string place = fmt::format("{}: passes.{}", preset_.origin, name);
    claim(name, place);
    require_known_keys(entry, {"type", "optional", "help"}, place);
    PassDeclaration pass{name};
    for (const PassDeclaration& standard : standard_passes()) {
      if (standard.name == name) pass = standard;
    }
    const std::string kind = field(entry, "type", pass_kind_names()[std::size_t(pass.kind)], place);
    preset_.passes.push_back({name, PassKind(index_in(pass_kind_names(), kind, place)),
                              field(entry, "optional", false, place),
                              field(entry, "help", pass.help, place)});
  }

  Setting setting(const Parameter& parameter, const Json& value, const std::string& owner) const {
    const std::string place = owner + "." + parameter.name;
    return {parameter, setting_text(value, parameter, place), place, folder_};
  }

  void add_step(const Json& entry) {
    const std::size_t index = preset_.steps.size();
    Step step{.place = fmt::format("{}: nodes[{}]", preset_.origin, index)};
    if (!entry.is_object() || !entry.contains("type")) {
      fail(step.place, R"(a node is an object with a "type". `halation nodes` lists the types.)");
    }
    step.id = field(entry, "id", fmt::format("#{}", index + 1), step.place);
    if (entry.contains("id")) claim(step.id, step.place);
    const std::string type = field(entry, "type", std::string(), step.place);
    std::vector<std::string> keys = {"type", "id", "in", "enabled"};
    if (type == "preset") {
      keys.insert(keys.end(), {"name", "set"});
      require_known_keys(entry, keys, step.place);
      step.preset = loader_.load(field(entry, "name", std::string(), step.place), folder_, step.place);
      const Json values = field(entry, "set", Json::object(), step.place);
      for (const auto& item : values.items()) {
        const Parameter& parameter = find_parameter(step.preset->parameters, item.key(), step.place + ".set");
        step.settings.emplace(item.key(), setting(parameter, item.value(), step.place + ".set"));
      }
    } else {
      step.type = &find_node_type(type, step.place);
      for (const Parameter& parameter : step.type->parameters) {
        keys.push_back(parameter.name);
        if (!entry.contains(parameter.name)) continue;
        step.settings.emplace(parameter.name, setting(parameter, entry[parameter.name], step.place));
      }
      require_known_keys(entry, keys, fmt::format("{} ({})", step.place, type));
      step.add_defaults();
    }
    if (entry.contains("in")) step.input = setting(step_parameters()[0], entry["in"], step.place);
    if (entry.contains("enabled")) step.enabled = setting(step_parameters()[1], entry["enabled"], step.place);
    preset_.steps.push_back(std::move(step));
  }

  PresetLoader& loader_;
  const std::filesystem::path& folder_;
  std::set<std::string> names_;
  Preset preset_;
};

}  // namespace

void Step::add_defaults() {
  for (const Parameter& parameter : type->parameters) {
    if (parameter.initial.empty()) continue;
    const auto [entry, is_new] =
        settings.try_emplace(parameter.name, parameter, parameter.initial, place + ": " + parameter.name, "");
    entry->second.is_default = is_new;
  }
}

const std::vector<std::string>& parameter_type_names() {
  static const std::vector<std::string> names = {"number", "integer", "flag", "pair", "color", "file"};
  return names;
}

const std::vector<Parameter>& step_parameters() {
  static const std::vector<Parameter> parameters = {
      param::picture("in", "", "What the node reads; the node before it unless given."),
      {"enabled", Kind::number, "true", -1e9, 1e9,
       "While this is false or 0, the node passes its input on."}};
  return parameters;
}

std::shared_ptr<const Preset> PresetLoader::load(const std::string& name, const std::filesystem::path& folder,
                                                 const std::string& place) {
  const PresetSource source = find_preset(name, folder, place);
  const std::string key =
      source.file.empty() ? source.origin : std::filesystem::weakly_canonical(source.file).string();
  if (const auto known = loaded.find(key); known != loaded.end()) return known->second;
  if (std::count(opening.begin(), opening.end(), key) > 0) {
    throw UsageError(fmt::format("{}: presets use each other in a cycle: {} -> {}. Remove one of those uses.",
                                 place, join(opening, " -> "), key));
  }
  if (opening.size() == Preset::max_nesting) {
    throw UsageError(
        fmt::format("{}: presets nest more than {} deep. Merge some.", place, Preset::max_nesting));
  }
  if (!source.file.empty()) files.push_back(source.file);
  opening.push_back(key);
  loaded[key] = parse(source.text, source.origin, source.file.parent_path());
  opening.pop_back();
  return loaded[key];
}

std::shared_ptr<const Preset> PresetLoader::parse(std::string_view text, const std::string& origin,
                                                  const std::filesystem::path& folder) {
  return std::make_shared<Preset>(Parser(*this, origin, folder).parse(parse_json(text, origin)));
}

}  // namespace halation
