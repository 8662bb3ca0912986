#include "props.h"

#include "noise.h"

namespace halation::scene {
namespace {

const Material dark_wood{.albedo = color(0x4a3438)};
const Material brass{.albedo = color(0xe0a860), .roughness = 0.3, .metalness = 1};
const Vec cyan{0.01, 0.62, 1};
const Vec magenta{1, 0.015, 0.32};
const Vec amber{1, 0.34, 0.05};

Material glowing(Vec hue, double strength) {
  return {.albedo = hue * 0.35, .roughness = 0.45, .emission = hue * strength};
}

/// A branch and all that grows from it.
void grow(Model& model, Dice& dice, Vec from, Vec reach, double radius, int forks) {
  const Vec bend = from + reach * 0.5 + dice.within({0.1, 0.1, 0.1}) * length(reach);
  const Vec tip = from + reach;
  model.rod(from, bend + reach * 0.03, radius, radius * 0.82, dark_wood);
  model.rod(bend, tip + reach * 0.03, radius * 0.82, radius * 0.66, dark_wood);
  for (int i = 0; forks < 2 && i < 20; ++i) {
    const Material petals{.albedo = mix(color(0xff6aa0), color(0xffb8c8), dice(0, 1))};
    const Vec center = mix(bend, tip, dice(0.3, 1)) + dice.within({0.45, 0.3, 0.45});
    const double size = dice(0.04, 0.2);
    model.lump(center, Vec{1, 0.6, 1} * size, petals, static_cast<int>(size * 1e5));
  }
  for (int i = 0; forks > 0 && i < 2; ++i) {
    const Vec heading = unit(unit(reach) + dice.within({0.5, 0.3, 0.7}) + Vec{0.1, i == 0 ? 0.45 : -0.2, 0});
    grow(model, dice, i == 0 ? bend : tip, heading * (0.68 * length(reach)), radius * 0.6, forks - 1);
  }
}

}  // namespace

void add_pine(Model& model, Vec foot, double height, int seed) {
  const Material needles{.albedo = mix(color(0x16465a), color(0x28705e), hash(seed, 1))};
  const Vec top = foot + up * height;
  model.rod(foot - up, mix(foot, top, 0.4), 0.03 * height, 0.02 * height, dark_wood, 4);
  for (int tier = 0; tier < 5; ++tier) {
    const double base = 0.16 + 0.155 * tier;
    model.lathe(foot, top,
                {{base + 0.03, 0}, {base, height * (0.2 - 0.034 * tier)}, {base + 0.32 - 0.02 * tier, 0}}, 6,
                needles, seed + tier);
  }
}

void add_blossom_tree(Model& model, Vec foot) {
  Dice dice(14);
  const Vec knee = foot + Vec{-0.25, 1.9, 0};
  const Vec fork = foot + Vec{0.35, 3.55, 0.1};
  model.lathe(foot - up * 0.4, knee, {{0, 0.75}, {0.3, 0.42}, {1.05, 0.31}}, 7, dark_wood);
  model.rod(knee, fork + up * 0.1, 0.32, 0.23, dark_wood, 7);
  grow(model, dice, fork, {1.7, 0.95, 0.3}, 0.17, 3);
  grow(model, dice, fork, {0.3, 1.5, 0.5}, 0.2, 3);
  grow(model, dice, fork - up * 0.4, {-1.1, 0.9, 0.2}, 0.14, 3);
  for (const auto& [along, drop] : {std::pair{0.55, 0.95}, {0.98, 0.8}}) {
    const Vec hook = fork + Vec{1.7, 0.95, 0.3} * along;
    model.rod(hook + up * 0.1, hook - up * (drop - 0.2), 0.008, 0.008, dark_wood, 3);
    add_lantern(model, hook - up * drop, 0.19);
  }
}

void add_reeds(Model& model, Vec foot, double height, int seed) {
  Dice dice(seed);
  for (int i = 0; i < 11; ++i) {
    const Vec root = foot + dice.within({0.3, 0, 0.3}) * height;
    const Vec lean = dice.within({0.25, 0, 0.2}) * height;
    const Vec rise = up * (height * dice(0.55, 1));
    const Vec bend = root + rise * 0.6 + lean * 0.3;
    const Vec tip = root + rise + lean;
    model.rod(root - up * 0.2, bend, 0.02, 0.014, moss, 3);
    model.rod(bend, tip, 0.014, 0.002, moss, 3);
    if (i % 4 == 0 && height > 0.8) model.rod(mix(bend, tip, 0.45), mix(bend, tip, 0.8), 0.03, 0.028, wood);
  }
}

void add_lantern(Model& model, Vec center, double size) {
  const Vec bottom = center - up * size;
  const Vec top = center + up * size;
  model.lathe(bottom, top, {{0.05, 0.45 * size}, {0.35, 0.72 * size}, {0.7, 0.7 * size}, {0.95, 0.45 * size}},
              6, glowing(amber, 6));
  model.lathe(bottom, top, {{0.93, 0.62 * size}, {1.2, 0}}, 6, brass);
  model.lathe(bottom, top, {{-0.05, 0.3 * size}, {0.05, 0.47 * size}}, 6, brass);
  model.lights.push_back({center, amber * (size * 38)});
}

void add_lamp_post(Model& model, Vec foot, Vec arm) {
  const Vec top = foot + up * 3;
  model.rod(foot - up * 0.3, top + up * 0.15, 0.085, 0.06, dark_wood);
  model.rod(top - arm * 0.3, top + arm * 1.2 + up * 0.08, 0.045, 0.035, dark_wood);
  model.rod(top - up * 0.45, top + arm * 0.6, 0.025, 0.025, dark_wood);
  model.rod(top + arm, top + arm - up * 0.2, 0.012, 0.012, dark_wood);
  add_lantern(model, top + arm - up * 0.42, 0.19);
}

void add_gate(Model& model, Vec center, double radius) {
  const Vec front = unit({-0.42, 0, -1});
  const Vec right = cross(front, up);
  const auto spoke = [&](double angle) { return right * std::sin(angle) + up * std::cos(angle); };
  constexpr int blocks = 22;
  for (int i = 0; i < blocks; ++i) {
    const Vec out = spoke(turn * i / blocks);
    const Vec along = cross(front, out);
    const bool is_key = i % 2 == 0;
    const double height = is_key ? 0.85 : 0.62;
    const double depth = is_key ? 0.8 : 0.62;
    // Three blocks have come loose and hang in the air.
    const double drift = i == 2 ? 0.75 : i == 3 ? 1.5 : i == 4 ? 0.5 : 0;
    const Vec middle = center + out * (radius + height + drift);
    model.box(middle, along * (0.5 * turn * (radius + 0.3) / blocks), out * height, front * depth,
              {.albedo = stone.albedo * (0.22 + 0.2 * hash(i, 3))});
    const Vec face = middle + front * depth;
    if (is_key) {
      model.box(face + out * 0.1, (along + out) * 0.12, (along - out) * 0.12, front * 0.03, glowing(cyan, 4));
    } else {
      model.box(face, along * 0.42, out * 0.04, front * 0.03, glowing(magenta, 4));
    }
  }
  model.lathe(center + up * (radius + 1.7), center + up * (radius + 3.2), {{0, 0.5}, {0.15, 0.3}, {1, 0}}, 4,
              brass);
  for (int i = 0; i < 72; ++i) {
    const auto point = [&](int step) {
      return center + front * 0.5 + spoke(turn * step / 72) * (radius - 0.22);
    };
    model.rod(point(i), point(i + 1), 0.12, 0.12, glowing(cyan, 7));
    if (i % 12 == 6) model.lights.push_back({mix(point(i), center, 0.15) + front * 0.9, cyan * 15});
  }
}

void add_crystal(Model& model, Vec foot, Vec tip, double spin) {
  const double size = length(tip - foot);
  model.lathe(foot, tip, {{0, 0}, {0.3, 0.2 * size}, {0.68, 0.17 * size}, {1, 0}}, 5, glowing(magenta, 3.6),
              spin);
  if (size > 1) model.lights.push_back({mix(foot, tip, 0.6), magenta * (0.6 * std::pow(size, 3))});
}

void add_floating_island(Model& model, Vec center, double radius, int seed) {
  Dice dice(seed);
  model.lathe(center, center - up * radius,
              {{-0.14, 0}, {-0.08, 0.7 * radius}, {0.05, 1.05 * radius}, {0.1, 0}}, 9, moss);
  model.lathe(center, center - up * radius, {{0.05, radius}, {0.5, 0.65 * radius}, {1.5, 0}}, 7, stone);
  for (int i = 0; i < 6; ++i) {
    const Vec place = center + around(seed + i) * (radius * 0.6);
    model.lathe(place, place - up * (radius * dice(0.6, 1.2)),
                {{0, 0.4 * radius}, {0.5, 0.25 * radius}, {1, 0}}, 5, stone, i);
    if (i % 2 == 0) add_pine(model, mix(center, place, 0.8) + up * 0.6, radius * dice(0.7, 1.3), seed + i);
  }
}

void add_boat(Model& model, Vec center, Vec to_bow) {
  const Vec side = unit(cross(up, to_bow)) * 0.55;
  const auto hull = [&](double along, double across) {
    const double sheer = 0.32 + 0.4 * std::pow(along, 4);
    return center + to_bow * (along * (0.85 + 0.15 * across * across)) +
           side * (across * (1 - along * along)) + up * (0.02 + sheer * std::pow(std::abs(across), 3));
  };
  for (int i = -4; i < 4; ++i) {
    for (int j = -4; j < 4; ++j) {
      const Material plank{.albedo = j == -4 || j == 3 ? color(0x3f8f9f) : color(0xd8d0c0),
                           .roughness = 0.55};
      model.quad(hull(i / 4.0, j / 4.0), hull((i + 1) / 4.0, j / 4.0), hull((i + 1) / 4.0, (j + 1) / 4.0),
                 hull(i / 4.0, (j + 1) / 4.0), plank);
    }
    for (const double edge : {-1, 1})
      model.rod(hull(i / 4.0, edge), hull((i + 1) / 4.0, edge), 0.035, 0.035, wood);
  }
  for (const double seat : {-0.35, 0.2})
    model.box(center + to_bow * seat + up * 0.25, side * 0.8, unit(to_bow) * 0.13, up * 0.02, wood);
  const Vec hook = hull(1, 1) + up * 0.75 + to_bow * 0.12;
  model.rod(hull(0.9, 0), hull(1, 1) + up * 0.6 - to_bow * 0.06, 0.03, 0.025, dark_wood);
  model.rod(hull(1, 1) + up * 0.6 - to_bow * 0.06, hook, 0.025, 0.015, dark_wood);
  add_lantern(model, hook - up * 0.19, 0.13);
}

void add_traveller(Model& model, Vec foot, double time) {
  const Material cloak{.albedo = color(0xd83a3a)};
  const Material straw{.albedo = color(0xd8b070)};
  const auto at = [&](double x, double y, double z = 0) { return foot + Vec{x, y, z}; };
  for (const double leg : {-0.13, 0.13}) {
    model.rod(at(leg, 0, leg), at(leg * 0.6, 0.7), 0.055, 0.08, dark_wood);
    model.box(at(leg + 0.03, 0.04, leg), {0.09, 0, 0.03}, up * 0.04, {-0.02, 0, 0.06}, dark_wood);
  }
  model.lathe(at(-0.08, 0.48), at(0.02, 1.52), {{0, 0.4}, {0.5, 0.27}, {0.85, 0.22}, {1, 0.07}}, 9, cloak);
  model.lathe(at(-0.02, 1.1), at(0.02, 1.54), {{0, 0.34}, {0.7, 0.24}, {1, 0.08}}, 7, cloak);
  model.lump(at(0.03, 1.63), {0.13, 0.14, 0.13}, dark_wood, 5);
  model.lathe(at(0.03, 1.68), at(-0.01, 1.95), {{0.1, 0}, {0, 0.43}, {0.5, 0.16}, {1, 0}}, 10, straw);
  model.box(at(-0.1, 1.08, -0.3), {0.15, 0, -0.05}, up * 0.19, {0.03, 0, 0.09}, wood);
  model.rod(at(-0.32, 1.32, -0.22), at(0.13, 1.32, -0.37), 0.075, 0.075, straw);
  // The scarf streams in the wind.
  const auto scarf = [&](int i) {
    return at(-0.1 * i, 1.5 - 0.008 * i + 0.011 * i * std::sin(0.85 * i - 5 * time), -0.05);
  };
  for (int i = 0; i < 11; ++i)
    model.rod(scarf(i), scarf(i + 1), 0.06 - 0.004 * i, 0.056 - 0.004 * i, cloak, 4);
  model.rod(at(0.15, 1.3), at(0.53, 1.16), 0.09, 0.045, cloak);
  model.rod(at(0.48, 0), at(0.58, 2.05), 0.02, 0.028, dark_wood);
  model.lathe(at(0.58, 2.06), at(0.595, 2.36), {{0, 0}, {0.4, 0.075}, {1, 0}}, 4, glowing(cyan, 6));
  model.lights.push_back({at(0.59, 2.2), cyan * 1.6});
}

void add_bird(Model& model, Vec center, double span, double beat) {
  const Material feathers{.albedo = color(0x201828)};
  for (const double side : {-span, span}) {
    const Vec wrist = center + Vec{0.45 * side, span * (0.2 + 0.15 * std::sin(beat)), 0};
    model.rod(center, wrist, 0.09 * span, 0.07 * span, feathers, 4);
    model.rod(wrist, center + Vec{side, span * (0.1 + 0.4 * std::sin(beat - 0.7)), 0}, 0.07 * span, 0,
              feathers, 4);
  }
}

}  // namespace halation::scene
