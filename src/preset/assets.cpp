#include "preset/assets.h"

#include "base/text.h"
#include "nodes/palette_file.h"
#include "preset/renderer.h"

namespace halation {
namespace {

constexpr std::size_t max_lut_bytes = 128 << 20;
constexpr std::size_t max_palette_bytes = 1 << 20;

/// Twelve colours far apart, the first ones also for colour-blind eyes.
constexpr std::string_view object_colors =
    "ffd21f,1fb6ff,ff5a36,19e3a1,ff6fd8,ffffff,ff9d1f,8f7bff,b4ff3c,35f0ff,ff2e63,c9a27a";

}  // namespace

const CubeLut& Assets::lut(const Setting& setting) {
  const std::scoped_lock lock(mutex_);
  const std::filesystem::path file = setting.folder / setting.word;
  if (const auto known = luts_.find(file); known != luts_.end()) return known->second;
  files_.push_back(file);
  return luts_.try_emplace(file, read_text_file(file, max_lut_bytes), file.string()).first->second;
}

const Palette& Assets::palette(const Setting& setting) {
  const std::scoped_lock lock(mutex_);
  const std::filesystem::path key = setting.folder / setting.word;
  const auto known = palettes_.find(key);
  return known != palettes_.end() ? known->second
                                  : palettes_.emplace(key, read_palette(setting)).first->second;
}

Palette Assets::read_palette(const Setting& setting) {
  if (setting.word == "objects") return parse_palette(object_colors, setting.place);
  const std::filesystem::path file = setting.folder / setting.word;
  const bool is_list =
      setting.word.find_first_of("#,") != std::string::npos && setting.word.find('.') == std::string::npos;
  if (is_list) return parse_palette(setting.word, setting.place);
  files_.push_back(file);
  const std::string extension = lowercase(file.extension().string());
  if (!read_picture_ || extension == ".gpl" || extension == ".hex" || extension == ".txt") {
    return parse_palette(read_text_file(file, max_palette_bytes), file.string());
  }
  try {
    return palette_of_picture(convert(read_picture_(file), PixelFormat::rgb(SampleType::u8, true)),
                              file.string());
  } catch (const MediaError& error) {
    setting.fail(std::string(error.what()) + " A palette in text ends in .gpl or .hex.");
  }
}

}  // namespace halation
