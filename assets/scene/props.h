#pragma once

#include "model.h"

// The things in the scene. Each stands on `foot`, or floats about `center`.
namespace halation::scene {

inline const Material stone{.albedo = color(0x85829a)};
inline const Material wood{.albedo = color(0x8c6448), .roughness = 0.7};
inline const Material moss{.albedo = color(0x4c8a62)};

void add_pine(Model& model, Vec foot, double height, int seed);
void add_blossom_tree(Model& model, Vec foot);
void add_reeds(Model& model, Vec foot, double height, int seed);
void add_lantern(Model& model, Vec center, double size);
/// A post whose lantern hangs out along `arm`.
void add_lamp_post(Model& model, Vec foot, Vec arm);
void add_gate(Model& model, Vec center, double radius);
void add_crystal(Model& model, Vec foot, Vec tip, double spin);
void add_floating_island(Model& model, Vec center, double radius, int seed);
void add_boat(Model& model, Vec center, Vec to_bow);
void add_traveller(Model& model, Vec foot, double time);
void add_bird(Model& model, Vec center, double span, double beat);

}  // namespace halation::scene
