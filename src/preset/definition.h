#pragma once

#include "preset/assets.h"
#include "preset/look.h"
#include "preset/preset.h"

namespace halation {

struct Look::Definition {
  explicit Definition(const LookRequest& request);

  /// The preset, if any, and then each filter. Every one takes the result before it as its `source`.
  std::vector<std::shared_ptr<const Preset>> chain;
  bool has_preset = false;
  Settings settings;  ///< For the preset.
  std::string node;   ///< The preset's step to stop at; empty for all.
  mutable Assets assets;

  // Found by lowering the look once.
  std::vector<PassUse> passes;
  std::vector<std::filesystem::path> files;
  bool adds_alpha = false;
};

}  // namespace halation
