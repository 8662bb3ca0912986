#include "preset/look.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "engine/conversion.h"
#include "preset/filter.h"
#include "preset/lowering.h"

namespace halation {
namespace {

/// A filter is a preset of one node, which declares any pass that it names.
std::shared_ptr<const Preset> filter_preset(const std::string& text, const std::filesystem::path& folder) {
  Preset preset;
  Step& step = preset.steps.emplace_back(parse_filter(text, folder));
  preset.origin = step.place;
  step.id = "#1";
  for (const Parameter& parameter : step.type->parameters) {
    const auto setting = step.settings.find(parameter.name);
    if (parameter.kind != Parameter::Kind::picture || setting == step.settings.end()) continue;
    const std::string& name = setting->second.word;
    const auto standard = [](const std::string& wanted) {
      return std::find_if(standard_passes().begin(), standard_passes().end(),
                          [&](const PassDeclaration& pass) { return pass.name == wanted; });
    };
    const bool is_known = name == "source" || name == "input" || name == "original" ||
                          standard(name) != standard_passes().end();
    if (is_known || !is_identifier(name)) continue;
    // It holds what the setting's usual pass holds.
    const auto usual = standard(parameter.initial.empty() ? parameter.name : parameter.initial);
    preset.passes.push_back({name, usual != standard_passes().end() ? usual->kind : PassKind::color});
  }
  return std::make_shared<Preset>(std::move(preset));
}

Settings parse_settings(const LookRequest& request, const Preset* preset) {
  Settings settings;
  for (const std::string& text : request.settings) {
    if (preset == nullptr) {
      throw UsageError(
          fmt::format("--set {}: there is no preset. Add -p, or set a filter as in -f NODE:{}.", text, text));
    }
    const std::size_t equals = text.find('=');
    const std::string key(
        trim(text.substr(0, equals != std::string::npos ? equals : text.find_first_of(" :"))));
    const Parameter& parameter =
        find_parameter(preset->parameters, key, fmt::format("--set for {}", preset->origin));
    if (equals == std::string::npos)
      throw UsageError(fmt::format("--set {0}: there is no value. Write {0}=VALUE.", key));
    settings.insert_or_assign(key,
                              Setting(parameter, text.substr(equals + 1), "--set " + key, request.folder));
  }
  return settings;
}

struct Rehearsal {
  std::map<std::string, PassKind> passes;
  bool adds_alpha = false;
};

/// Lowers the look for a small opaque frame, which finds every mistake that does not depend on the input.
Rehearsal rehearse(const Look::Definition& look, const Passes& passes, bool assumes_passes) {
  Graph graph({});
  Session session(graph, look.assets, passes);
  session.is_rehearsal = true;
  session.assumes_passes = assumes_passes;
  session.frame_size = {32, 18};
  session.original = unpack_color(graph, 0, session.frame_size, PixelFormat::rgb());
  const bool adds_alpha = !lower_look(look, session, 0).alpha.is(1);
  return {session.passes_asked, assumes_passes ? session.adds_alpha_later : adds_alpha};
}

}  // namespace

Look::Definition::Definition(const LookRequest& request) : node(request.node), assets(request.read_picture) {
  PresetLoader loader;
  has_preset = !request.preset.empty();
  if (has_preset) chain.push_back(loader.load(request.preset, request.folder, "-p"));
  settings = parse_settings(request, has_preset ? chain.front().get() : nullptr);
  for (const std::string& filter : request.filters) chain.push_back(filter_preset(filter, request.folder));

  // Once with every pass, and then with only those that it turns out to insist on.
  auto [asked, adds_alpha_later] = rehearse(*this, {}, true);
  Passes required;
  for (;;) {
    try {
      const Rehearsal sparse = rehearse(*this, required, false);
      asked.insert(sparse.passes.begin(), sparse.passes.end());
      adds_alpha = sparse.adds_alpha || adds_alpha_later;
      break;
    } catch (const MissingPassError& missing) {
      required[missing.name] = {{32, 18}, PixelFormat::rgb()};
    }
  }
  for (const auto& [name, kind] : asked)
    passes.push_back({name, required.contains(name), kind != PassKind::color});
  files = loader.files;
  files.insert(files.end(), assets.files().begin(), assets.files().end());
}

Look::Look(const LookRequest& request) : definition_(std::make_shared<Definition>(request)) {
  const std::vector<std::string> ids = node_ids();
  if (request.node.empty() || std::count(ids.begin(), ids.end(), request.node) > 0) return;
  throw UsageError(
      fmt::format("--node: the preset has no node '{}'. {}", request.node, suggest(request.node, ids)));
}

bool Look::is_plain() const { return definition_->chain.empty(); }
bool Look::adds_alpha() const { return definition_->adds_alpha; }
const std::vector<PassUse>& Look::passes() const { return definition_->passes; }
const std::vector<std::filesystem::path>& Look::files() const { return definition_->files; }

std::vector<std::string> Look::node_ids() const {
  std::vector<std::string> ids;
  if (!definition_->has_preset) return ids;
  for (const Step& step : definition_->chain.front()->steps) ids.push_back(step.id);
  return ids;
}

}  // namespace halation
