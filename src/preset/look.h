#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "image/frame.h"

namespace halation {

/// What the user asked for with -p, -f, --set and --node. All empty is a plain conversion.
struct LookRequest {
  std::string preset;                 ///< A preset's name or a JSON file.
  std::vector<std::string> filters;   ///< Each `NODE[:key=value]...`, run after the preset.
  std::vector<std::string> settings;  ///< Each `key=value`, for the preset's parameters.
  std::string node;                   ///< The id of a node to output in place of the last.
  std::filesystem::path folder;       ///< Where relative paths start; empty for the working folder.
  /// Reads a palette that is a picture. Without it, only text palettes load.
  std::function<Frame(const std::filesystem::path&)> read_picture;
};

/// An extra input that a look reads.
struct PassUse {
  std::string name;
  bool required = false;
  /// Holds numbers (depth, ids, normals, masks), so a reader must not colour-manage it.
  bool is_data = false;
};

/// A checked preset with its settings and filters. Immutable, cheap to copy, and safe to share between
/// threads.
class Look {
 public:
  /// Throws UsageError, naming the file, the place, the value and the nearest valid name.
  explicit Look(const LookRequest& request = {});

  /// Whether there are no nodes.
  bool is_plain() const;
  /// Whether it can make an opaque picture transparent without optional passes. See
  /// Renderer::result_format().
  bool adds_alpha() const;
  const std::vector<PassUse>& passes() const;
  /// The presets, LUTs and palettes that were read from disk.
  const std::vector<std::filesystem::path>& files() const;
  /// The ids of the preset's nodes in the order they run, each valid as LookRequest::node.
  std::vector<std::string> node_ids() const;

  struct Definition;
  const Definition& definition() const { return *definition_; }

 private:
  std::shared_ptr<const Definition> definition_;
};

/// The built-in presets, then the user's own.
std::vector<std::string> preset_names();

}  // namespace halation
