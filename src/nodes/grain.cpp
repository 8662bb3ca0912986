#include "engine/noise.h"
#include "nodes/node.h"

namespace halation {
namespace {

Picture lower(NodeContext& node) {
  const Value offset = node.value("offset");
  const Value amount = node.value("amount");
  const bool adds = node.word("mode") == "add";
  Color noise;
  if (const std::optional<NamedPicture> texture = node.find("texture")) {
    const Value tiles = node.value("tiles");
    noise = node.sample({texture->picture, true}, node.u() * tiles + offset, node.v() * tiles + offset).rgb;
  } else {
    const Value key = hash(offset, node.key);
    const auto channel = [&](int c) { return white_noise(node.graph, node.value("size"), hash(c, key)); };
    noise = {channel(0), channel(1), channel(2)};
    // Full-range noise would mostly clip, and leave lone dark specks.
    if (!adds) noise = noise * amount;
  }
  if (!node.flag("color")) noise = noise.r;
  return node.input.with(adds ? node.input.rgb + (noise * (amount * 2) + -amount)
                              : node.input.rgb * saturate(noise + (1 - amount)));
}

}  // namespace

NodeType grain_node() {
  return {
      "grain",
      "Film grain: seeded noise that changes every frame, or a noise texture.",
      {
          param::number("amount", "0.08", 0, 1,
                        "add: the largest change. multiply: the most that is taken away."),
          param::choice(
              "mode", "add multiply",
              "add: up and down around each value. multiply: darkens by clamp(1 - amount + texture)."),
          param::flag("color", false, "Separate noise in each channel."),
          param::length("size", "1", 256, "Side of a procedural grain."),
          param::picture("texture", "noise",
                         "A tiling texture, used in place of procedural noise when given."),
          param::number("tiles", "3", 0.001, 10000, "Repeats of the texture across the frame."),
          param::number(
              "offset", "frame_random", -1e9, 1e9,
              "Shifts the texture, or picks the procedural pattern. A fixed number holds the grain still."),
      },
      lower};
}

}  // namespace halation
