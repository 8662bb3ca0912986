#include "compare/tolerance.h"

#include <fmt/core.h>

namespace halation {

std::vector<std::string> Tolerance::breaches(const Figures& figures) const {
  std::vector<std::string> found;
  const auto at_most = [&](const std::optional<double>& limit, double figure, const char* what) {
    if (limit && figure > *limit) found.push_back(fmt::format("{} is {:.8g}, over {}", what, figure, *limit));
  };
  const auto at_least = [&](const std::optional<double>& limit, double figure, const char* what) {
    if (limit && figure < *limit)
      found.push_back(fmt::format("{} is {:.8g}, under {}", what, figure, *limit));
  };
  at_most(max_difference, figures.max_difference, "the worst difference");
  at_most(max_pixels, double(figures.differing), "the count of differing pixels");
  at_most(max_percent, figures.percent(), "the percentage of differing pixels");
  at_least(min_psnr, figures.psnr(), "PSNR");
  at_least(min_ssim, figures.ssim.value_or(0), "SSIM");
  at_most(max_flip, figures.flip.value_or(1), "FLIP");
  if (*this == Tolerance{.threshold = threshold} && figures.differing > 0) {
    found.push_back(figures.differing == 1 ? "1 pixel differs"
                                           : fmt::format("{} pixels differ", figures.differing));
  }
  return found;
}

}  // namespace halation
