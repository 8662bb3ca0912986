#pragma once

#include "image/frame.h"

// The metrics as their papers state them, in double precision and with whole 2D kernels.
namespace halation::test {

double defined_psnr(const Frame& a, const Frame& b);
double defined_ssim(const Frame& a, const Frame& b);
double defined_flip(const Frame& a, const Frame& b);

}  // namespace halation::test
