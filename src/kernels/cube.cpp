#include "kernels/cube.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cube.cpp"
#include <hwy/foreach_target.h>

#include "kernels/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace halation::HWY_NAMESPACE {

void through_cube(const ColorCube& cube, const float* const* in, float* const* out, int count) {
  constexpr int batch = 64;
  const float* const entries = cube.entries;
  const VF last = splat(float(cube.points - 1));
  const VF steps[] = {splat(1), splat(float(cube.points)), splat(float(cube.points * cube.points))};
  const VF diagonal = steps[0] + steps[1] + steps[2];
  for (int x = 0; x < count; x += batch) {
    // The path from a cell's first corner to its last follows the axes in falling order of share.
    std::int32_t corners[4][batch];
    float weights[4][batch];
    for (int i = 0; i < batch; i += lanes) {
      VF share[3];
      VF first = splat(0);
#pragma GCC unroll 3
      for (int c = 0; c < 3; ++c) {
        const VF position = bounded(load(in[c] + x + i) * splat(cube.scale[c]) + splat(cube.offset[c]), last);
        const VF cell = hn::Min(hn::Floor(position), last - splat(1));
        share[c] = position - cell;
        first = first + cell * steps[c];
      }
      const VF most = hn::Max(hn::Max(share[0], share[1]), share[2]);
      const VF least = hn::Min(hn::Min(share[0], share[1]), share[2]);
      const VF middle = share[0] + share[1] + share[2] - most - least;
      const VF out_by =
          hn::IfThenElse(share[0] == most, steps[0], hn::IfThenElse(share[1] == most, steps[1], steps[2]));
      const VF in_by =
          hn::IfThenElse(share[2] == least, steps[2], hn::IfThenElse(share[1] == least, steps[1], steps[0]));
      const VF path[] = {first, first + out_by, first + diagonal - in_by, first + diagonal};
      const VF parts[] = {splat(1) - most, most - middle, middle - least, least};
#pragma GCC unroll 4
      for (int k = 0; k < 4; ++k) {
        hn::StoreU(
            hn::ShiftLeft<2>(hn::BitCast(Ints(), path[k] + splat(0x1p23F)) & hn::Set(Ints(), 0x7FFFFF)),
            Ints(), corners[k] + i);
        store(parts[k], weights[k] + i);
      }
    }
    // One load fetches a whole entry, where gathers would take three.
    const hn::FixedTag<float, 4> entry;
    float colors[4 * batch];
    for (int i = 0; i < batch; ++i) {
      const auto corner = [&](int k) HWY_ATTR {
        return hn::LoadU(entry, entries + corners[k][i]) * hn::Set(entry, weights[k][i]);
      };
      hn::StoreU((corner(0) + corner(1)) + (corner(2) + corner(3)), entry, colors + 4 * i);
    }
    for (int i = 0; i < batch; i += lanes) {
      VF channels[4];
      hn::LoadInterleaved4(Floats(), colors + 4 * i, channels[0], channels[1], channels[2], channels[3]);
      for (int c = 0; c < 3; ++c) store(channels[c], out[c] + x + i);
    }
  }
}

}  // namespace halation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace halation {

HWY_EXPORT(through_cube);

void look_up_cube(const ColorCube& cube, const std::array<const float*, 3>& in,
                  const std::array<float*, 3>& out, int count) {
  HWY_DYNAMIC_DISPATCH(through_cube)(cube, in.data(), out.data(), count);
}

}  // namespace halation
#endif
