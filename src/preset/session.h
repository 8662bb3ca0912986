#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/graph.h"
#include "preset/assets.h"
#include "preset/pass.h"

namespace halation {

/// A setting that changes with time, to be held to its range at every frame.
struct RangeCheck {
  Value value;
  const Parameter* parameter = nullptr;
  const Setting* setting = nullptr;

  /// Throws UsageError.
  void enforce(Clock clock) const;
};

/// What one lowering of a look shares across its presets: the inputs going in, and the findings coming out.
class Session {
 public:
  Session(Graph& into, Assets& files, const Passes& passes) : graph(into), assets(files), given_(passes) {}

  bool is_given(const std::string& name) const { return given_.contains(name) || assumes_passes; }
  /// The pass, if given. Throws UsageError if it cannot belong to the frame.
  std::optional<NamedPicture> pass(const PassDeclaration& declaration);
  void note(const std::string& text);

  Graph& graph;
  Assets& assets;
  DepthEncoding depth;
  std::optional<double> pixel_scale;
  /// The size of the frame as it was read, and that frame at the size that the look starts from.
  Size frame_size;
  Picture original;
  bool is_rehearsal = false;
  /// Pretends that every pass is given, to check a look without inputs.
  bool assumes_passes = false;

  /// The passes behind sources 1, 2, ... of the graph; source 0 is the frame.
  std::vector<std::string> sources;
  std::map<std::string, PassKind> passes_asked;
  std::vector<RangeCheck> checks;
  std::vector<std::function<std::string()>> notes;
  /// Whether a step that is off for now, but follows the time, makes an opaque picture transparent.
  bool adds_alpha_later = false;
  std::size_t steps_lowered = 0;

 private:
  const Passes& given_;
  std::map<std::pair<std::string, PassKind>, NamedPicture> unpacked_;
};

}  // namespace halation
