#pragma once

#include <map>
#include <optional>

#include "preset/preset.h"
#include "preset/session.h"

namespace halation {

/// Thrown on reading a pass that was not given.
struct MissingPass {
  PassDeclaration pass;
};

/// Thrown on reading a step that has not been lowered yet.
struct PendingStep {
  std::size_t index = 0;
};

/// A setting with its value worked out: numbers, or the setting that holds its word.
struct Argument {
  Vector numbers;
  const Setting* word = nullptr;
};
using Arguments = std::map<std::string, Argument, std::less<>>;

/// The names inside one use of a preset: its parameters, its steps' results and the passes.
class PresetScope final : public Scope {
 public:
  PresetScope(Session& session, const Preset& preset, const Picture& source, const PresetScope* outer);

  std::optional<Vector> parameter(const std::string& name) override;
  std::optional<NamedPicture> picture(const std::string& name) override;
  std::optional<bool> has(const std::string& name) override;
  std::vector<std::string> names() const override;

  /// Evaluates a setting and holds it to the parameter's kind and range.
  Argument resolve(const Parameter& parameter, const Setting& setting, const Canvas& canvas);
  /// The picture that a word names. Throws UsageError, MissingPass or PendingStep.
  NamedPicture picture_named(const Setting& setting);

  Arguments arguments;
  std::vector<std::optional<Picture>> results;  ///< By step.
  Picture input;                                ///< Of the step being lowered.

 private:
  std::optional<PassDeclaration> find_pass(const std::string& name) const;
  std::optional<NamedPicture> pass_named(const std::string& name);
  std::optional<std::size_t> find_step(const std::string& name) const;
  std::vector<std::string> picture_names() const;
  const Setting& resolve_word(const Parameter& parameter, const Setting& setting) const;

  Session& session_;
  const Preset& preset_;
  Picture source_;
  const PresetScope* outer_;
};

}  // namespace halation
