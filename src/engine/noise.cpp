#include "engine/noise.h"

namespace halation {

Value white_noise(Graph& graph, Value cell, Value key) {
  const Value side = max(cell, 1);
  // Both hashes leave the pixel loop, and the columns' serve every frame.
  const Value noise =
      apply(Op::cross_hashes, hash(floor(graph.x() / side), 0), hash(floor(graph.y() / side), key));
  const Value contrast = min(cell, 1);
  return noise * contrast + (1 - contrast) * 0.5;
}

Value value_noise(Value x, Value y, Value key) {
  const auto along_row = [&](Value row) {
    return mix(hash(floor(x), hash(row, key)), hash(floor(x) + 1, hash(row, key)),
               smoothstep(0, 1, fract(x)));
  };
  return mix(along_row(floor(y)), along_row(floor(y) + 1), smoothstep(0, 1, fract(y)));
}

Value cloud_noise(Value x, Value y, Value key, int octaves) {
  Value sum = 0;
  for (int octave = 0; octave < octaves; ++octave) {
    const double strength = double(1 << (octaves - 1 - octave)) / ((1 << octaves) - 1);
    // The offsets keep the octaves' grids from lining up.
    sum = sum + value_noise(x * (1 << octave) + 0.37 * octave, y * (1 << octave) + 0.61 * octave,
                            hash(octave, key)) *
                    strength;
  }
  return sum;
}

}  // namespace halation
