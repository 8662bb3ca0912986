#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "nodes/node.h"
#include "preset/pass.h"
#include "preset/setting.h"

namespace halation {

struct Preset;

/// One entry of a preset's "nodes": a node, or another preset.
struct Step {
  /// Fills in the node's settings that were not given.
  void add_defaults();

  std::string id;  ///< "#3" for the third, if it has none.
  std::string place;
  const NodeType* type = nullptr;
  std::shared_ptr<const Preset> preset;
  /// The node's, defaults included, or those set on the preset.
  Settings settings;
  std::optional<Setting> input;  ///< Without one, it reads the step before.
  std::optional<Setting> enabled;
};

/// A preset file, parsed. Names and ranges in its expressions are checked when it is lowered.
struct Preset {
  static constexpr int format_version = 1;
  static constexpr std::size_t max_bytes = 4 << 20;
  static constexpr std::size_t max_steps = 512;
  static constexpr std::size_t max_nesting = 16;

  std::string origin;
  std::string description;
  std::string credit;
  /// The frame height at which lengths are as written; 0 if they always are.
  double reference_height = 0;
  std::vector<Parameter> parameters;
  /// Whether `amount` is the cross-fade that a preset gets unless it declares a parameter of that name.
  bool fades = false;
  Settings defaults;
  std::vector<PassDeclaration> passes;
  std::vector<Step> steps;
};

/// What a parameter's "type" may be.
const std::vector<std::string>& parameter_type_names();
/// The settings that every step has beside its node's.
const std::vector<Parameter>& step_parameters();

/// The presets that a look has opened so far.
struct PresetLoader {
  /// A name or a file; `place` says who asked for it. Throws UsageError.
  std::shared_ptr<const Preset> load(const std::string& name, const std::filesystem::path& folder,
                                     const std::string& place);
  /// `folder` is where the files that it names start.
  std::shared_ptr<const Preset> parse(std::string_view text, const std::string& origin,
                                      const std::filesystem::path& folder);

  std::vector<std::filesystem::path> files;
  std::map<std::string, std::shared_ptr<const Preset>> loaded;
  std::vector<std::string> opening;
};

}  // namespace halation
