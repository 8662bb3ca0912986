#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/evaluator.h"
#include "nodes/parameter.h"

namespace halation {

struct CubeLut;
struct Palette;

/// What a node sees while it lowers itself to the graph: its input and its settings, by the names in its
/// table. The canvas is the input's.
class NodeContext : public Canvas {
 public:
  static constexpr double max_length = 16384;

  NodeContext(const Canvas& canvas, const Picture& picture) : Canvas(canvas), input(picture) {}
  virtual ~NodeContext() = default;

  /// False for a setting that has no default and was not given.
  virtual bool is_set(std::string_view name) const = 0;
  /// A numeric setting or a formula. Lengths come scaled. It may change with time at no cost.
  virtual Vector vector(std::string_view name) = 0;
  Value value(std::string_view name) { return vector(name)[0]; }
  Color color(std::string_view name) { return vector(name).color(); }
  /// For a setting that shapes the plan, which is made again whenever the number changes.
  double number(std::string_view name) { return graph.settle(value(name)); }
  int integer(std::string_view name) { return static_cast<int>(graph.settle(round(value(name)))); }
  bool flag(std::string_view name) { return number(name) != 0; }
  virtual std::string word(std::string_view name) = 0;

  /// The picture that a setting names, at its own size; empty for a pass that was not given.
  virtual std::optional<NamedPicture> find(std::string_view name) = 0;
  /// Without the pass, the node is skipped if the preset declares it optional, and fails otherwise.
  virtual NamedPicture require(std::string_view name) = 0;
  /// The same two, at the input's size.
  Picture picture(std::string_view name) { return fitted(graph, require(name).picture, size); }
  std::optional<Picture> optional_picture(std::string_view name) {
    const std::optional<NamedPicture> named = find(name);
    return named ? std::optional(fitted(graph, named->picture, size)) : std::nullopt;
  }

  virtual const CubeLut& lut(std::string_view name) = 0;
  virtual const Palette& palette(std::string_view name) = 0;

  /// Tells the user something, once, after the first frame has run. Empty text is dropped.
  virtual void report(std::function<std::string()> text) = 0;
  [[noreturn]] virtual void fail(std::string_view name, const std::string& cause) const = 0;
  /// Fails for a result too large to make.
  Size checked_size(std::string_view name, double width, double height) const;

  Picture input;
  /// The input is a stand-in, there to check the look, so its size proves nothing.
  bool is_rehearsal = false;
};

struct NodeType {
  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;
  Picture (*lower)(NodeContext&) = nullptr;
};

/// Every kind of node, in the manual's order.
const std::vector<NodeType>& node_types();
/// Throws UsageError with the nearest name, after `place`.
const NodeType& find_node_type(std::string_view name, const std::string& place);

}  // namespace halation
