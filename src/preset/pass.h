#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/evaluator.h"

namespace halation {

/// What an extra input holds, which decides how it is decoded and resized.
enum class PassKind : std::uint8_t { color, data, depth, id, normal, texture };
const std::vector<std::string>& pass_kind_names();

struct PassDeclaration {
  std::string name;
  PassKind kind = PassKind::color;
  bool optional = false;
  std::string help;
};

/// The passes that every preset and filter may read without declaring them.
const std::vector<PassDeclaration>& standard_passes();

/// How a depth pass's numbers become distances.
struct DepthEncoding {
  enum class Kind : std::uint8_t { automatic, linear, ramp, inverse_ramp, zbuffer, reversed };
  /// The distance of empty space.
  static constexpr double background = 1e10;

  /// From `NAME[:near=N][:far=F][:scale=S]`; empty is automatic. Throws UsageError.
  explicit DepthEncoding(std::string_view text = {});

  Kind kind = Kind::automatic;
  double near = 0;
  double far = 100;
  double scale = 1;
};

/// What to tell the user if a depth pass has one value throughout; otherwise empty.
std::string flat_depth_note(const Frame& depth);

/// The frame at index `source`, as nodes see a pass of this kind.
NamedPicture unpack_pass(Graph& graph, int source, const Frame& frame, PassKind kind,
                         const DepthEncoding& depth);

}  // namespace halation
