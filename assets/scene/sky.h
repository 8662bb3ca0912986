#pragma once

#include "vector.h"

namespace halation::scene {

inline const Vec to_sun = unit({-0.17, 0.115, 1});

struct SkySample {
  Vec light;
  double cloud = 0;  ///< Cover, from 0 to 1.
};

/// The dusk sky's gradient and the sun's glow, which is also the colour of haze.
Vec clear_sky(Vec direction);
/// That with the sun, the moon, stars and clouds. Only the clouds and the glow are mirrored below the
/// horizon.
SkySample sky(Vec direction, double time);

}  // namespace halation::scene
