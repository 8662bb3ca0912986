#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

#include "nodes/cube_lut.h"
#include "nodes/palette.h"
#include "preset/setting.h"

namespace halation {

/// The LUTs and palettes of a look, each read once. Safe to share between threads. Faults are UsageErrors.
class Assets {
 public:
  using PictureReader = std::function<Frame(const std::filesystem::path&)>;
  explicit Assets(PictureReader read_picture = {}) : read_picture_(std::move(read_picture)) {}

  const CubeLut& lut(const Setting& setting);
  const Palette& palette(const Setting& setting);
  const std::vector<std::filesystem::path>& files() const { return files_; }

 private:
  Palette read_palette(const Setting& setting);

  PictureReader read_picture_;
  std::mutex mutex_;
  std::map<std::filesystem::path, CubeLut> luts_;
  std::map<std::filesystem::path, Palette> palettes_;
  std::vector<std::filesystem::path> files_;
};

}  // namespace halation
