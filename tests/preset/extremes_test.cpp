#include <fmt/core.h>

#include "nodes/node.h"
#include "support/catch.h"
#include "support/looks.h"

namespace halation::test {
namespace {

/// The node with each of its settings in turn at either end of its range, or at each of its choices.
std::vector<std::string> extremes_of(const NodeType& type) {
  std::vector<std::string> filters;
  for (const Parameter& parameter : type.parameters) {
    std::vector<std::string> values = parameter.choices;
    if (parameter.kind < Parameter::Kind::formula)
      values = {fmt::format("{}", parameter.min), fmt::format("{}", parameter.max)};
    for (const std::string& value : values)
      filters.push_back(fmt::format("{}:{}={}", type.name, parameter.name, value));
  }
  return filters;
}

bool is_finite(const Frame& frame) {
  return std::isfinite(mean(frame, 0) + mean(frame, 1) + mean(frame, 2) + mean(frame, 3));
}

}  // namespace

TEST_CASE("every node gives finite pixels at the ends of its ranges, on the thinnest frames", "[large]") {
  const auto [size, has_alpha] =
      GENERATE(std::pair(Size{1, 1}, true), std::pair(Size{1, 19}, false), std::pair(Size{19, 1}, true));
  const PixelFormat format = has_alpha ? floats_with_alpha : floats;
  const Frame source = random_frame(size, format, 1);
  for (const NodeType& type : node_types()) {
    if (type.name == "lut" || type.name == "resize")
      continue;  // One needs a file; the other's ends are gigabytes.
    for (const std::string& filter : extremes_of(type)) {
      CAPTURE(filter, size.width, size.height);
      const Look look({.filters = {filter}});
      Passes passes;
      for (const PassUse& use : look.passes()) passes[use.name] = random_frame(size, PixelFormat::rgb(), 2);
      CHECK(is_finite(Renderer(look).render(source, format, passes, {3, 0.1})));
    }
  }
}

TEST_CASE("a result's size is judged by the real frame") {
  Renderer renderer(Look({.filters = {"resize:height=30000"}}));
  CHECK(renderer.output_size(flat({2, 100}, grey(0))) == Size{600, 30000});
  CHECK_THROWS_WITH(renderer.output_size(flat({4, 2}, grey(0))), mentions("60000x30000"));
}

}  // namespace halation::test
