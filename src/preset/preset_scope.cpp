#include "preset/preset_scope.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace halation {

using Kind = Parameter::Kind;

PresetScope::PresetScope(Session& session, const Preset& preset, const Picture& source,
                         const PresetScope* outer)
    : results(preset.steps.size()),
      input(source),
      session_(session),
      preset_(preset),
      source_(source),
      outer_(outer) {
  for (const PassDeclaration& pass : preset.passes) session.passes_asked.emplace(pass.name, pass.kind);
}

std::optional<Vector> PresetScope::parameter(const std::string& name) {
  const auto found = arguments.find(name);
  return found != arguments.end() && found->second.word == nullptr ? std::optional(found->second.numbers)
                                                                   : std::nullopt;
}

std::optional<std::size_t> PresetScope::find_step(const std::string& name) const {
  const auto step =
      std::find_if(preset_.steps.begin(), preset_.steps.end(), [&](const Step& s) { return s.id == name; });
  return step != preset_.steps.end() ? std::optional<std::size_t>(step - preset_.steps.begin())
                                     : std::nullopt;
}

std::optional<PassDeclaration> PresetScope::find_pass(const std::string& name) const {
  const auto among = [&](const std::vector<PassDeclaration>& passes) -> std::optional<PassDeclaration> {
    const auto found =
        std::find_if(passes.begin(), passes.end(), [&](const auto& pass) { return pass.name == name; });
    return found != passes.end() ? std::optional(*found) : std::nullopt;
  };
  if (std::optional<PassDeclaration> own = among(preset_.passes)) return own;
  return outer_ != nullptr ? outer_->find_pass(name) : among(standard_passes());
}

std::optional<NamedPicture> PresetScope::picture(const std::string& name) {
  if (name == "input") return NamedPicture{input};
  if (name == "source") return NamedPicture{source_};
  if (name == "original") return NamedPicture{session_.original};
  if (const std::optional<std::size_t> step = find_step(name)) {
    if (!results[*step]) throw PendingStep{*step};
    return NamedPicture{*results[*step]};
  }
  return pass_named(name);
}

std::optional<NamedPicture> PresetScope::pass_named(const std::string& name) {
  const std::optional<PassDeclaration> declaration = find_pass(name);
  if (!declaration) return std::nullopt;
  std::optional<NamedPicture> pass = session_.pass(*declaration);
  if (!pass) throw MissingPass{*declaration};
  return pass;
}

NamedPicture PresetScope::picture_named(const Setting& setting) {
  // A default means the pass, even where a node happens to be called `noise` or `vignette`.
  if (std::optional<NamedPicture> pass = setting.is_default ? pass_named(setting.word) : std::nullopt)
    return *pass;
  if (std::optional<NamedPicture> named = picture(setting.word)) return *named;
  setting.fail(
      fmt::format("there is no node or pass '{}'. {}", setting.word, suggest(setting.word, picture_names())));
}

std::optional<bool> PresetScope::has(const std::string& name) {
  const std::optional<PassDeclaration> declaration = find_pass(name);
  return declaration ? std::optional(session_.pass(*declaration).has_value()) : std::nullopt;
}

std::vector<std::string> PresetScope::picture_names() const {
  std::vector<std::string> all = {"source", "input", "original"};
  for (const Step& step : preset_.steps) {
    if (is_identifier(step.id)) all.push_back(step.id);
  }
  for (const auto* passes : {&preset_.passes, &standard_passes()}) {
    for (const PassDeclaration& pass : *passes) all.push_back(pass.name);
  }
  return all;
}

std::vector<std::string> PresetScope::names() const {
  std::vector<std::string> all = picture_names();
  for (const auto& [name, argument] : arguments) {
    if (argument.word == nullptr) all.push_back(name);
  }
  return all;
}

const Setting& PresetScope::resolve_word(const Parameter& parameter, const Setting& setting) const {
  // A file or a choice may come from one of the preset's own parameters.
  const auto named = arguments.find(setting.word);
  const bool is_passed_on =
      parameter.kind != Kind::picture && named != arguments.end() && named->second.word != nullptr;
  const Setting& given = is_passed_on ? *named->second.word : setting;
  const std::vector<std::string>& choices = parameter.choices;
  if (parameter.kind == Kind::choice && std::count(choices.begin(), choices.end(), given.word) == 0) {
    given.fail(fmt::format("'{}' is not a choice. {}", given.word, suggest(given.word, choices)));
  }
  return given;
}

Argument PresetScope::resolve(const Parameter& parameter, const Setting& setting, const Canvas& canvas) {
  if (!setting.expression) return {.word = &resolve_word(parameter, setting)};
  Vector numbers;
  try {
    numbers = evaluate(*setting.expression, *this, canvas);
  } catch (const ExpressionError& error) {
    setting.fail(parameter, error, setting.expression->text);
  }
  if (parameter.kind == Kind::formula) return {numbers};

  const int size = parameter.components();
  if (!numbers.fits(size))
    setting.fail(fmt::format("this is a {}. It takes {}.", type_name(numbers.size), parameter.accepts()));
  if (numbers.size == 1) numbers.parts.fill(numbers[0]);
  numbers.size = size;
  for (const Value value : std::span(numbers.parts).first(size)) {
    if ((canvas.graph.varies(value) & with_pixel) != 0) {
      setting.fail(
          "this differs from pixel to pixel, but a setting may only follow parameters and time. Use an "
          "expression node for per-pixel maths.");
    }
    const RangeCheck check{value, &parameter, &setting};
    check.enforce(canvas.graph.clock());
    if (!value.is_constant()) session_.checks.push_back(check);
  }
  const Syntax& result = setting.expression->statements.back();
  const bool is_whole = parameter.kind == Kind::integer || parameter.kind == Kind::flag;
  if (is_whole && result.kind == Syntax::Kind::number && result.number != std::floor(result.number)) {
    setting.fail(fmt::format("{} is not a whole number. It takes {}.", result.number, parameter.accepts()));
  }
  return {numbers};
}

}  // namespace halation
