#include "engine/evaluator.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numbers>

#include "base/text.h"
#include "engine/functions.h"
#include "engine/noise.h"

namespace halation {
namespace {

/// What Shadertoy, GLSL, Godot and Unity call the same things.
const std::map<std::string_view, std::string_view> foreign_names = {{"iChannel0", "input"},
                                                                    {"TEXTURE", "input"},
                                                                    {"SCREEN_TEXTURE", "input"},
                                                                    {"_MainTex", "input"},
                                                                    {"COLOR", "input"},
                                                                    {"fragCoord", "xy"},
                                                                    {"gl_FragCoord", "xy"},
                                                                    {"FRAGCOORD", "xy"},
                                                                    {"SCREEN_UV", "uv"},
                                                                    {"iResolution", "resolution"},
                                                                    {"_ScreenParams", "resolution"},
                                                                    {"SCREEN_PIXEL_SIZE", "1 / resolution"},
                                                                    {"iTime", "time"},
                                                                    {"iFrame", "frame"}};

class Evaluator {
 public:
  Evaluator(Scope& scope, const Canvas& canvas) : scope_(scope), canvas_(canvas) {}

  Vector run(const Syntax& term) {
    switch (term.kind) {
      case Syntax::Kind::number:
        return Value(term.number);
      case Syntax::Kind::name:
        return variable(term);
      case Syntax::Kind::call:
        return call(term);
      case Syntax::Kind::swizzle:
        return swizzle(term);
      case Syntax::Kind::declare:
        return locals_[term.parts[0].text] = converted(term.parts[1], type_size(term.text));
      case Syntax::Kind::assign:
        return assign(term.parts[0], term.parts[1]);
    }
    return {};
  }

 private:
  [[noreturn]] static void fail(const Syntax& term, const std::string& cause) {
    throw ExpressionError(term.position, cause);
  }

  [[noreturn]] void unknown(const Syntax& term, const char* what) const {
    if (const auto known = foreign_names.find(term.text); known != foreign_names.end())
      fail(term, fmt::format("unknown {} '{}'. Here it is '{}'.", what, term.text, known->second));
    if (term.text.size() == 6 && parse_color(term.text))
      fail(term, fmt::format("unknown {0} '{1}'. Write a colour as #{1}.", what, term.text));
    std::vector<std::string> names = scope_.names();
    names.insert(names.end(), built_in_names().begin(), built_in_names().end());
    for (const auto& [name, value] : locals_) names.push_back(name);
    fail(term, fmt::format("unknown {} '{}'. {}", what, term.text, suggest(term.text, names)));
  }

  Vector converted(const Syntax& term, int size) {
    Vector value = run(term);
    if (!value.fits(size))
      fail(term, fmt::format("this is a {}, not a {}.", type_name(value.size), type_name(size)));
    if (value.size == 1) value.parts.fill(value[0]);
    value.size = size;
    value.hides_alpha = false;
    return value;
  }

  Value number(const Syntax& term) { return converted(term, 1)[0]; }

  Vector variable(const Syntax& term) {
    const std::string& name = term.text;
    if (const auto local = locals_.find(name); local != locals_.end()) return local->second;
    if (name == "uv") return {canvas_.u(), canvas_.v()};
    if (name == "xy") return {canvas_.graph.x(), canvas_.graph.y()};
    if (name == "resolution") return Vector(canvas_.size.width, canvas_.size.height);
    if (name == "pixel_scale") return Value(canvas_.pixel_scale);
    if (name == "time") return canvas_.graph.time();
    if (name == "frame") return canvas_.graph.frame();
    if (name == "frame_random") return canvas_.frame_key();
    if (name == "PI" || name == "TAU") return Value(std::numbers::pi * (name == "PI" ? 1 : 2));
    if (name == "true" || name == "false") return Value(name == "true" ? 1 : 0);
    if (const std::optional<Vector> parameter = scope_.parameter(name)) return *parameter;
    const std::optional<NamedPicture> named = scope_.picture(name);
    if (!named) unknown(term, "name");
    return Vector(fitted(canvas_.graph, named->picture, canvas_.size));
  }

  static std::vector<int> components(const Syntax& swizzle, const Vector& of) {
    std::vector<int> indices;
    for (const char letter : swizzle.text) {
      const std::size_t index = std::string_view("xyzwrgbastpq").find(letter);
      if (index == std::string_view::npos || int(index % 4) >= (of.hides_alpha ? 4 : of.size) ||
          indices.size() == 4) {
        fail(swizzle,
             fmt::format("a {} has no .{}. Use up to four of '{}' or '{}'.", type_name(of.size), swizzle.text,
                         std::string_view("xyzw", of.size), std::string_view("rgba", of.size)));
      }
      indices.push_back(static_cast<int>(index % 4));
    }
    return indices;
  }

  Vector swizzle(const Syntax& term) {
    const Vector whole = run(term.parts[0]);
    Vector picked;
    picked.size = 0;
    for (const int index : components(term, whole)) picked.parts[picked.size++] = whole[index];
    return picked;
  }

  Vector assign(const Syntax& target, const Syntax& value) {
    const Syntax& name = target.kind == Syntax::Kind::swizzle ? target.parts[0] : target;
    const auto local = name.kind == Syntax::Kind::name ? locals_.find(name.text) : locals_.end();
    if (local == locals_.end())
      fail(name, "only a declared variable can change. Declare one, as in 'vec3 c = input;'.");
    if (&name == &target) return local->second = converted(value, local->second.size);
    const std::vector<int> indices = components(target, local->second);
    const Vector parts = converted(value, static_cast<int>(indices.size()));
    for (std::size_t i = 0; i < indices.size(); ++i) local->second.parts[indices[i]] = parts.parts[i];
    return local->second;
  }

  NamedPicture picture_argument(const Syntax& call, std::size_t arguments) {
    require_arguments(call, arguments, arguments);
    const Syntax& name = call.parts[0];
    if (name.kind != Syntax::Kind::name)
      fail(name, fmt::format("{} needs the name of a node or pass here.", call.text));
    const std::optional<NamedPicture> named = scope_.picture(name.text);
    if (!named) unknown(name, "picture");
    return *named;
  }

  /// keyframes(time, value, time, value, ...). An easing's name before a pair applies from that pair on.
  Vector keyframes(const Syntax& term) {
    std::optional<Vector> result;
    Value previous_time;
    Syntax easing{.text = "linear"};
    for (auto part = term.parts.begin(); part != term.parts.end(); ++part) {
      if (part->kind == Syntax::Kind::name &&
          std::count(easing_names().begin(), easing_names().end(), part->text) > 0) {
        easing = *part;
        continue;
      }
      const Value time = number(*part);
      if (result && (time <= previous_time).is(1))
        fail(*part, "each keyframe must be later than the one before.");
      if (++part == term.parts.end()) fail(*--part, "this time has no value after it.");
      Vector value = run(*part);
      if (result) {
        const Value progress = (canvas_.graph.time() - previous_time) / (time - previous_time);
        const Syntax mix{.position = part->position, .text = "mix"};
        const Syntax choose{.position = part->position, .text = "?"};
        // A finished mix may miss its end by a rounding, which would put the value out of its range.
        value = *call_function(choose,
                               {progress >= 1, value,
                                *call_function(mix, {*result, value, *call_function(easing, {progress})})});
      }
      result = value;
      previous_time = time;
    }
    if (!result) fail(term, "keyframes needs pairs of a time and a value, as in keyframes(0, 0, 2, 1).");
    return *result;
  }

  /// The functions that need more than their arguments' values.
  std::optional<Vector> call_special(const Syntax& term) {
    const std::string& name = term.text;
    if (name == "keyframes") return keyframes(term);
    if (name == "has") {
      require_arguments(term, 1, 1);
      const std::optional<bool> given = scope_.has(term.parts[0].text);
      if (!given) unknown(term.parts[0], "pass");
      return Value(*given ? 1 : 0);
    }
    if (name == "texture" || name == "texture2D" || name == "tex2D") {
      const NamedPicture named = picture_argument(term, 2);
      const Vector at = converted(term.parts[1], 2);
      return Vector(canvas_.sample(named, at[0], at[1]));
    }
    if (name == "texel") {
      const Picture picture = picture_argument(term, 2).picture;
      const Vector at = converted(term.parts[1], 2);
      return Vector(sampled(canvas_.graph, picture, at[0], at[1], canvas_.size, Sampling::nearest));
    }
    if (name == "texture_size") {
      const Size size = picture_argument(term, 1).picture.size;
      return Vector(size.width, size.height);
    }
    if (name == "random") {
      require_arguments(term, 0, 1);
      return white_noise(canvas_.graph, term.parts.empty() ? 1 : number(term.parts[0]), canvas_.frame_key());
    }
    if (name == "noise") {
      require_arguments(term, 1, 1);
      const Vector at = converted(term.parts[0], 2);
      return value_noise(at[0], at[1], canvas_.key);
    }
    if (name == "hash") {
      require_arguments(term, 1, 1);
      const Vector of = run(term.parts[0]);
      Value result = canvas_.key;
      for (int i = of.size - 1; i >= 0; --i) result = hash(of[i], result);
      return result;
    }
    return std::nullopt;
  }

  Vector call(const Syntax& term) {
    if (const std::optional<Vector> result = call_special(term)) return *result;
    std::vector<Vector> arguments;
    for (const Syntax& part : term.parts) {
      arguments.push_back(run(part));
      // A branch that is never taken may name a pass that was not given.
      if (term.text == "?" && arguments[0].size == 1 && arguments[0][0].is_constant()) {
        return run(term.parts[arguments[0][0].is(0) ? 2 : 1]);
      }
    }
    if (const std::optional<Vector> result = call_function(term, arguments)) return *result;
    std::vector<std::string> names = function_names();
    names.insert(names.end(),
                 {"keyframes", "has", "texture", "texel", "texture_size", "random", "noise", "hash"});
    fail(term, fmt::format("unknown function '{}'. {}", term.text, suggest(term.text, names)));
  }

  Scope& scope_;
  const Canvas& canvas_;
  std::map<std::string, Vector> locals_;
};

}  // namespace

Picture Canvas::sample(const NamedPicture& named, Value at_u, Value at_v) const {
  const Picture& picture = named.picture;
  return sampled(graph, picture, at_u * picture.size.width, at_v * picture.size.height, size,
                 named.repeats ? Sampling::bilinear_repeat : Sampling::bilinear);
}

Vector evaluate(const Expression& expression, Scope& scope, const Canvas& canvas) {
  Evaluator evaluator(scope, canvas);
  Vector result;
  for (const Syntax& statement : expression.statements) result = evaluator.run(statement);
  return result;
}

const std::vector<std::string>& built_in_names() {
  static const std::vector<std::string> names = {
      "uv", "xy", "resolution", "pixel_scale", "time", "frame", "frame_random", "PI", "TAU", "true", "false"};
  return names;
}

}  // namespace halation
