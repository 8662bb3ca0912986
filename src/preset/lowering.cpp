#include "preset/lowering.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "engine/tabulate.h"
#include "nodes/blending.h"
#include "preset/preset_scope.h"

namespace halation {
namespace {

/// Counts the steps of nested presets each time they are used.
constexpr std::size_t max_steps_in_all = 2048;

class StepContext final : public NodeContext {
 public:
  StepContext(Session& session, PresetScope& scope, const Step& step, const Canvas& canvas)
      : NodeContext(canvas, scope.input), session_(session), scope_(scope), step_(step) {
    is_rehearsal = session.is_rehearsal;
    // Every setting is checked, also those that the node's mode leaves unread.
    for (const Parameter& parameter : step.type->parameters) {
      const auto setting = step.settings.find(parameter.name);
      if (setting == step.settings.end()) continue;
      Argument argument = scope.resolve(parameter, setting->second, canvas);
      if (argument.word != nullptr && argument.word->word.empty()) continue;
      if (parameter.kind == Parameter::Kind::length)
        argument.numbers = scaled(argument.numbers[0], parameter);
      arguments_.emplace(parameter.name, argument);
    }
  }

  bool is_set(std::string_view name) const override { return arguments_.contains(name); }
  Vector vector(std::string_view name) override { return argument(name).numbers; }
  std::string word(std::string_view name) override { return argument(name).word->word; }
  NamedPicture require(std::string_view name) override { return scope_.picture_named(*argument(name).word); }
  const CubeLut& lut(std::string_view name) override { return session_.assets.lut(*argument(name).word); }
  const Palette& palette(std::string_view name) override {
    return session_.assets.palette(*argument(name).word);
  }
  void report(std::function<std::string()> text) override { session_.notes.push_back(std::move(text)); }

  std::optional<NamedPicture> find(std::string_view name) override {
    if (!is_set(name)) return std::nullopt;
    try {
      return require(name);
    } catch (const MissingPass&) {
      return std::nullopt;
    }
  }

  [[noreturn]] void fail(std::string_view name, const std::string& cause) const override {
    throw UsageError(fmt::format("{}: {}: {}", step_.place, name, cause));
  }

 private:
  const Argument& argument(std::string_view name) const {
    if (!is_set(name)) fail(name, "it is empty. Give it a value.");
    return arguments_.find(name)->second;
  }

  Value scaled(Value length, const Parameter& parameter) const {
    const Value pixels = length * pixel_scale;
    const float most =
        pixels.is_constant() ? pixels.constant() : value_at(graph, pixels.node(), graph.clock());
    if (most > max_length) {
      fail(parameter.name,
           fmt::format("at a pixel scale of {:g} this is {:g} pixels, over the limit of {:g}. Lower one.",
                       pixel_scale, most, max_length));
    }
    return pixels;
  }

  Session& session_;
  PresetScope& scope_;
  const Step& step_;
  Arguments arguments_;
};

/// One use of a preset.
class PresetLowering {
 public:
  PresetLowering(Session& session, const Preset& preset, const Picture& source, Value key,
                 const PresetScope* outer)
      : session_(session),
        preset_(preset),
        source_(source),
        scope_(session, preset, source, outer),
        canvas_{session.graph, source.size,
                session.pixel_scale.value_or(
                    preset.reference_height > 0 ? source.size.height / preset.reference_height : 1),
                key} {}

  /// Parameters are taken from `given`, else from `settings`, else from their defaults.
  void bind(const Arguments& given, const Settings& settings) {
    for (const Parameter& parameter : preset_.parameters) {
      const auto passed = given.find(parameter.name);
      const Setting& setting =
          (settings.contains(parameter.name) ? settings : preset_.defaults).at(parameter.name);
      // Keyed by name, so that adding a parameter changes no other's noise.
      Value key = canvas_.key;
      for (const char letter : parameter.name) key = hash(letter, key);
      try {
        scope_.arguments[parameter.name] = passed != given.end()
                                               ? passed->second
                                               : scope_.resolve(parameter, setting, canvas_for(source_, key));
      } catch (const PendingStep&) {
        setting.fail("a parameter cannot read a node. Use numbers, earlier parameters and time.");
      } catch (const MissingPass&) {
        setting.fail("a parameter cannot read a pass. Use numbers, earlier parameters and time.");
      }
    }
  }

  /// The result of the step with this id, or for an empty id of the whole preset.
  Picture run(const std::string& id) {
    for (std::size_t index = 0; index < preset_.steps.size(); ++index) {
      lower_with_inputs(index);
      if (preset_.steps[index].id == id) return *scope_.results[index];
    }
    const Picture& result = *scope_.results.back();
    const Value amount = preset_.fades ? scope_.arguments["amount"].numbers[0] : 1;
    return amount.is(1) ? result : mixed(fitted(session_.graph, source_, result.size), result, amount);
  }

 private:
  Canvas canvas_for(const Picture& input, Value key) const {
    return {session_.graph, input.size, canvas_.pixel_scale, key};
  }

  /// Steps may read later ones. Those are lowered first and the reader is tried again, which needs no
  /// recursion.
  void lower_with_inputs(std::size_t first) {
    for (std::vector<std::size_t> waiting = {first}; !waiting.empty();) {
      try {
        std::optional<Picture>& result = scope_.results[waiting.back()];
        if (!result) result = lower_or_skip(waiting.back());
        waiting.pop_back();
      } catch (const PendingStep& pending) {
        const auto repeated = std::find(waiting.begin(), waiting.end(), pending.index);
        if (repeated != waiting.end()) fail_cycle({repeated, waiting.end()});
        waiting.push_back(pending.index);
      }
    }
  }

  [[noreturn]] void fail_cycle(std::vector<std::size_t> cycle) const {
    cycle.push_back(cycle.front());
    std::vector<std::string> ids;
    ids.reserve(cycle.size());
    for (const std::size_t index : cycle) ids.push_back(preset_.steps[index].id);
    throw UsageError(
        fmt::format("{}: nodes read each other in a cycle: {}. Point one of them at another input.",
                    preset_.steps[cycle.front()].place, join(ids, " -> ")));
  }

  Picture lower_or_skip(std::size_t index) {
    const Step& step = preset_.steps[index];
    if (++session_.steps_lowered > max_steps_in_all) {
      throw UsageError(fmt::format("{}: with its nested presets, the look has more than {} nodes. Use fewer.",
                                   step.place, max_steps_in_all));
    }
    const auto take_previous = [&] {
      if (index > 0 && !scope_.results[index - 1]) throw PendingStep{index - 1};
      scope_.input = index > 0 ? *scope_.results[index - 1] : source_;
    };
    bool has_input = false;
    try {
      if (!step.input || step.input->word == "input") take_previous();
      if (step.input) scope_.input = scope_.picture_named(*step.input).picture;
      has_input = true;
      return lower(step, canvas_for(scope_.input, hash(double(index), canvas_.key)));
    } catch (const MissingPass& missing) {
      const std::string& name = missing.pass.name;
      const std::string& what = step.type != nullptr ? step.type->name : step.preset->origin;
      if (!missing.pass.optional) throw MissingPassError(step.place, what, missing.pass);
      session_.note(fmt::format("{} skips {} without the {} pass. Give one with --pass {}=FILE.",
                                preset_.origin, what, name, name));
      if (!has_input) take_previous();
      return scope_.input;
    }
  }

  Picture lower(const Step& step, const Canvas& canvas) {
    const Value enabled =
        step.enabled ? scope_.resolve(step_parameters()[1], *step.enabled, canvas).numbers[0] : 1;
    if (session_.graph.settle(equal(enabled, 0)) == 0) return lower_enabled(step, canvas);
    if (session_.assumes_passes) {
      const Picture unused = lower_enabled(step, canvas);  // For its mistakes and its passes.
      session_.adds_alpha_later |= !enabled.is_constant() && scope_.input.alpha.is(1) && !unused.alpha.is(1);
    }
    return scope_.input;
  }

  Picture lower_enabled(const Step& step, const Canvas& canvas) {
    if (step.type != nullptr) {
      StepContext context(session_, scope_, step, canvas);
      return step.type->lower(context);
    }
    Arguments given;
    for (const auto& [name, setting] : step.settings) {
      given[name] =
          scope_.resolve(find_parameter(step.preset->parameters, name, step.place), setting, canvas);
    }
    PresetLowering inner(session_, *step.preset, scope_.input, canvas.key, &scope_);
    inner.bind(given, {});
    return inner.run("");
  }

  Session& session_;
  const Preset& preset_;
  Picture source_;
  PresetScope scope_;
  Canvas canvas_;
};

}  // namespace

MissingPassError::MissingPassError(const std::string& place, const std::string& reader,
                                   const PassDeclaration& pass)
    : UsageError(
          fmt::format("{0}: {1} needs the {2} pass. Export it from the engine beside the picture and add "
                      "--pass {2}=FILE{3}. docs/passes.md shows how for Godot, Unity, Unreal and Blender.",
                      place, reader, pass.name,
                      pass.kind == PassKind::depth ? ", or render a multi-layer EXR that holds it" : "")),
      name(pass.name) {}

Picture lower_look(const Look::Definition& look, Session& session, std::uint64_t seed) {
  Value key = 0;
  for (int shift = 0; shift < 64; shift += 16) key = hash(double(seed >> shift & 0xFFFF), key);
  Picture picture = session.original;
  const Settings none;
  for (std::size_t i = 0; i < look.chain.size(); ++i) {
    const bool is_preset = i == 0 && look.has_preset;
    PresetLowering lowering(session, *look.chain[i], picture, hash(double(i), key), nullptr);
    lowering.bind({}, is_preset ? look.settings : none);
    picture = lowering.run(is_preset ? look.node : "");
  }
  return picture;
}

}  // namespace halation
