#pragma once

#include "model.h"

namespace halation::scene {

/// A lake at dusk, `time` seconds in. Its ids: 1 the traveller, 2 the gate, 3 the boat, 4 to 6 the floating
/// crystals, 7 to 10 the lamp posts, 11 and 12 the floating islands.
Model build_world(double time);

}  // namespace halation::scene
