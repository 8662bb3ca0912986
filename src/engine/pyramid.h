#pragma once

#include "engine/resample.h"

// Smooth things are computed at half, a quarter, ... of the resolution. A halved axis has one more sample
// beyond each edge, holding just the edge pixel, so that clamping there equals clamping at full resolution.
// Halving and doubling both use the weights 1 3 3 1, and together blur by a variance of 1.5 pixels squared.

namespace halation {

AxisMap halving(int inputs);
/// Undoes `times` halvings of `size` pixels, in one step.
AxisMap doubling(int size, int times = 1);

Channel halved(Graph& graph, const Channel& channel);
Channel doubled(Graph& graph, const Channel& half, Size size);

/// Below this sigma, what is left to do at half the resolution would not hide the coarser grid.
constexpr double least_sigma_to_halve = 2.8;
/// The blur to apply between a halving and a doubling for a blur of `sigma` in all.
double sigma_when_halved(double sigma);

/// A Gaussian blur, at a cost that does not grow with sigma.
Channel gaussian_blurred(Graph& graph, const Channel& channel, double sigma);

}  // namespace halation
