#include "world.h"

#include "noise.h"
#include "props.h"

namespace halation::scene {
namespace {

constexpr Vec gate_foot{9.5, 0, 41};

/// The lake's surface is at zero.
double ground_height(double x, double z) {
  const auto hill = [&](double at_x, double at_z, double wide, double deep, double height) {
    const double u = (x - at_x) / wide;
    const double v = (z - at_z) / deep;
    return (height + 0.6) * std::exp(-u * u - v * v);
  };
  const double shores = hill(-6.6, 9.5, 3.3, 4.2, 0.9) + hill(-29, 44, 11, 9, 3.5) + hill(33, 46, 11, 11, 4) +
                        hill(gate_foot.x + 1, gate_foot.z + 1, 9.5, 4.5, 1) + hill(-46, 84, 24, 11, 8) +
                        hill(48, 90, 30, 12, 8);
  const double ridges = 1.2 - 2.6 * std::abs(fractal(x / 37 + 4, z / 37, 4) - 0.5);
  const double mountains = hill(-72, 132, 30, 16, 22) + hill(74, 136, 36, 16, 21) +
                           hill(-100, 182, 34, 16, 40) + hill(4, 178, 21, 15, 24) +
                           hill(56, 184, 30, 15, 33) + hill(120, 180, 30, 16, 40) +
                           hill(-30, 188, 60, 12, 10);
  return shores * (0.7 + 0.6 * fractal(x / 4, z / 4, 3)) + mountains * ridges - 0.6;
}

Vec on_ground(double x, double z) { return {x, ground_height(x, z), z}; }

/// A fan of triangles that grow with their distance from the camera, and the water among them.
void add_land_and_lake(Model& model) {
  const auto point = [](int column, int row) {
    const double z = 3 * std::pow(200 / 3.0, (row + 0.6 * hash(column, row)) / 190);
    return on_ground((z + 6) * (column + 0.6 * hash(row, column + 99)) / 44, z);
  };
  const auto add_facet = [&](Vec a, Vec b, Vec c, double chance) {
    const double height = std::max({a.y, b.y, c.y});
    if (height < 0) return;
    Material ground = a.z > 108 || height < 0.12 ? Material{.albedo = color(0x484c78)} : moss;
    if (height > 19 + 7 * chance) ground = {.albedo = color(0xf0e8f8), .roughness = 0.6};
    ground.albedo = ground.albedo * (0.8 + 0.2 * chance);
    model.triangle(a, b, c, ground);
  };
  const Material water{.albedo = color(0x10344e), .roughness = 0.08, .is_water = true};
  for (int row = 0; row < 190; ++row) {
    for (int column = -40; column < 40; ++column) {
      const Vec a = point(column, row);
      const Vec c = point(column + 1, row + 1);
      add_facet(a, point(column + 1, row), c, hash(row, column));
      add_facet(a, point(column, row + 1), c, hash(row + 300, column));
    }
  }
  for (int z = -10; z < 200; z += 10) {
    for (int x = -200; x < 200; x += 10)
      model.quad({x + 0., 0, z + 0.}, {x + 10., 0, z + 0.}, {x + 10., 0, z + 10.}, {x + 0., 0, z + 10.},
                 water);
  }
}

void add_plants_and_rocks(Model& model) {
  Dice dice(3);
  for (int i = 0; i < 1500; ++i) {
    const Vec spot = Vec{0, 0, 68} + dice.within({75, 0, 36});
    const Vec foot = on_ground(spot.x, spot.z);
    const bool by_the_gate = length(foot - gate_foot) < 13;
    if (foot.y > 0.5 && !by_the_gate) add_pine(model, foot, foot.z < 62 ? dice(3.5, 8.5) : dice(3, 5.5), i);
  }
  for (int i = 0; i < 150; ++i) {
    const Vec spot =
        i < 90 ? Vec{-5.5, 0, 9.5} + dice.within({3.5, 0, 4}) : gate_foot + dice.within({11, 0, 5});
    const Vec foot = on_ground(spot.x, spot.z);
    const double size = dice(0.1, 0.36) * (i < 90 ? 1 : 3.2);
    if (std::abs(foot.y) < 0.25 || i % 9 == 0) model.lump(foot, Vec{1.3, 0.9, 1} * size, stone, i);
    if (foot.y > 0.15 && i < 90) add_reeds(model, foot, dice(0.25, 0.5), i);
  }
  add_blossom_tree(model, on_ground(-5.9, 10.2));

  const Material basalt{.albedo = stone.albedo * 0.35, .roughness = 0.5};
  model.lump({5.2, 0.1, 8.6}, {1.1, 0.75, 0.8}, basalt, 41);
  model.lump({4, 0, 8.2}, {0.55, 0.3, 0.45}, basalt, 42);
  for (const Vec reach : {Vec{0.05, 1.15, 0}, {-0.5, 0.65, -0.1}, {0.45, 0.7, -0.2}})
    add_crystal(model, {4.45, 0.15, 8.1}, Vec{4.45, 0.15, 8.1} + reach, reach.x);
  add_reeds(model, {5.7, 0, 9.6}, 2, 1);
  add_reeds(model, {6.3, 0, 10.2}, 1.5, 2);
  for (int i = 0; i < 22; ++i) {
    const Vec pad = Vec{1.6, 0, 9.2} + dice.within({2.2, 0, 1.7});
    model.lathe(pad, pad + up * (0.01 + 0.001 * i), {{0, 0.1 + 0.14 * hash(i, 8)}, {1, 0}}, 7, moss, i);
  }
}

/// The middle of the walkway, from 0 at the near shore to 1 at the gate's steps.
Vec walkway(double t) {
  const Vec start{-4.4, 0.55, 9.6};
  const Vec end = gate_foot + Vec{-2.4, 0.55, -5.8};
  const Vec first_bend{3.5, 0.55, 14};
  const Vec second_bend{-7, 0.55, 24};
  const Vec middle = mix(first_bend, second_bend, t);
  return mix(mix(mix(start, first_bend, t), middle, t), mix(middle, mix(second_bend, end, t), t), t);
}

Vec across_walkway(double t) { return unit(cross(up, walkway(t + 0.001) - walkway(t))); }

void add_walkway(Model& model) {
  int plank = 0;
  for (double t = 0; t < 1; t += 0.3 * 0.001 / length(walkway(t + 0.001) - walkway(t)), ++plank) {
    const Vec side = across_walkway(t);
    Material weathered = wood;
    weathered.albedo = wood.albedo * (0.7 + 0.7 * hash(plank, 1));
    model.box(walkway(t) + up * (0.02 * hash(plank, 2)), side * (0.8 + 0.12 * hash(plank, 3)),
              cross(side, up) * 0.135, up * 0.035, weathered);
    for (const double edge : {-0.78, 0.78}) {
      const Vec pile = walkway(t) + side * edge;
      if (plank % 6 == 2) model.rod(pile - up, pile + up * (0.15 + 0.2 * hash(plank, 4)), 0.075, 0.07, wood);
    }
  }
  model.id = 7;
  for (const auto& [t, edge] : {std::pair{0.36, 1}, {0.62, -1}, {0.83, 1}, {0.99, -1}}) {
    const Vec side = across_walkway(t) * edge;
    add_lamp_post(model, walkway(t) + side * 0.95 - up * 0.4, side * 0.55);
    ++model.id;
  }
  model.id = 0;
}

void add_shrine(Model& model, double time) {
  for (int step = 0; step < 6; ++step) {
    model.rod(gate_foot, gate_foot + up * (0.55 + 0.26 * step), 6.6 - 0.55 * step, 6.6 - 0.55 * step,
              {.albedo = stone.albedo * (step % 2 == 0 ? 0.35 : 0.7)}, 12);
  }
  model.id = 2;
  add_gate(model, gate_foot + up * 7.1, 4.7);
  model.id = 4;
  for (const auto& [place, size] :
       {std::pair{Vec{0, 7.1, 0}, 1.7}, {Vec{-8.3, 6.9, 1}, 0.95}, {Vec{7.3, 5.4, -3.5}, 0.95}}) {
    const Vec center = gate_foot + place + up * (0.15 * std::sin(1.6 * time + model.id));
    add_crystal(model, center - up * size, center + up * size, 0.6 * time + model.id);
    ++model.id;
  }
  model.id = 0;
  for (const Vec top : {Vec{-8.3, 5.2, 1}, {7.3, 3.7, -3.5}}) {
    model.lathe(gate_foot + top * Vec{1, 0, 1}, gate_foot + top,
                {{-0.1, 0.95}, {0.2, 0.9}, {0.25, 0.6}, {0.85, 0.45}, {0.92, 0.75}, {1, 0.75}, {1, 0}}, 6,
                stone);
  }
}

}  // namespace

Model build_world(double time) {
  Model model;
  add_land_and_lake(model);
  add_plants_and_rocks(model);
  add_walkway(model);
  add_shrine(model, time);
  for (int i = 0; i < 7; ++i) {
    add_bird(model, Vec{-7 + 0.6 * time, 15, 62} + Dice(i).within({5, 2.2, 4}), 0.55, 7 * time + 2 * i);
  }
  model.id = 1;
  add_traveller(model, walkway(0.135), time);
  model.id = 3;
  add_boat(model, {5.4, 0, 15.5}, {1.7, 0, 0.5});
  model.id = 11;
  add_floating_island(model, {6.5, 29.5, 88}, 4, 1);
  model.id = 12;
  add_floating_island(model, {58, 25.5, 100}, 3.2, 2);
  return model;
}

}  // namespace halation::scene
