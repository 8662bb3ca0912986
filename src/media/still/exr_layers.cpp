#include "media/still/exr_layers.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/text.h"
#include "media/still/bytes.h"

namespace halation {
namespace {

struct Role {
  std::string_view pass;
  std::string_view layers;  ///< As simplified() spells them.
};

constexpr std::array<Role, 10> roles{{
    {"color", "rgba rgb combined color colour image beauty composite finalimage"},
    {"depth", "depth z zdepth depthz worlddepth scenedepth scenedepthworldunits"},
    {"normal", "normal normals n worldnormal"},
    {"id", "id indexob objectindex objectid"},
    {"albedo", "albedo diffcol diffusecolor basecolor"},
    {"roughness", "roughness"},
    {"metalness", "metalness metallic"},
    {"sky", "sky skybox"},
    {"clouds", "clouds"},
    {"mist", "mist"},
}};

bool is_single_valued(std::string_view pass) { return pass == "depth" || pass == "id"; }
bool is_geometry(std::string_view pass) { return is_single_valued(pass) || pass == "normal"; }

// Blender's names run ViewLayer.Pass.Channel.
std::string last_of(const std::string& name) { return name.substr(name.rfind('.') + 1); }
std::string parent_of(const std::string& name) {
  return name.substr(0, name.find('.') < name.size() ? name.rfind('.') : 0);
}

/// A layer's own name in lower-case letters and digits, without its eye or what Unreal puts before it.
std::string simplified(const std::string& name, const std::string& view = {}) {
  std::string text = lowercase(name);
  if (!view.empty() && text.size() > view.size() + 1 && text.ends_with(lowercase(view))) {
    text.resize(text.size() - view.size() - 1);
  }
  text = last_of(text);
  std::erase_if(text, [](unsigned char c) { return c < 128 && std::isalnum(c) == 0; });
  for (const std::string_view prefix : {"finalimage", "pathtracer", "movierenderqueue"}) {
    if (text.starts_with(prefix) && text != prefix) text.erase(0, prefix.size());
  }
  return text;
}

std::string role_of(const ExrLayer& layer) {
  const std::string name = layer.name == layer.view ? "rgba" : simplified(layer.name, layer.view);
  for (const Role& role : roles) {
    if (std::ranges::count(split(role.layers, ' '), name) > 0) return std::string(role.pass);
  }
  return layer.channels.size() == 1 && lowercase(last_of(layer.channels[0])) == "z" ? "depth" : "";
}

/// Splits the channels that share `prefix` into a picture and the lone channels beside it.
void add_layers(const ExrPart& part, int index, const std::string& prefix, std::vector<std::string> channels,
                std::vector<ExrLayer>& layers) {
  const auto take = [&](std::string_view names) {
    std::vector<std::string> taken;
    for (const std::string_view name : split(names, ' ')) {
      const auto found =
          std::ranges::find(channels, name, [](const std::string& c) { return lowercase(last_of(c)); });
      if (found == channels.end()) continue;
      taken.push_back(*found);
      channels.erase(found);
    }
    return taken;
  };
  const auto has = [&](const std::string& name) { return std::ranges::count(channels, name, last_of) > 0; };

  ExrLayer layer{.part = index, .name = prefix.empty() ? part.name : prefix, .view = part.view};
  if (!part.views.empty())
    layer.view = std::ranges::count(part.views, last_of(prefix)) > 0 ? last_of(prefix) : part.views[0];
  const bool alone = channels.size() == 1;
  layer.luminance_chroma = has("Y") && has("RY") && has("BY");
  // Y without X is luminance, so a Z beside it is depth.
  for (const std::string_view names :
       {"r g b", "red green blue", has("X") || has("x") ? "x y z" : "y ry by", "u v w"}) {
    if (layer.channels.empty()) layer.channels = take(names);
  }
  if (alone && layer.channels.empty()) layer.channels.swap(channels);
  if (!layer.channels.empty()) {
    if (const std::vector<std::string> alpha = take("a"); !alpha.empty()) layer.alpha = alpha[0];
    if (layer.name.empty()) layer.name = alone ? layer.channels[0] : "RGBA";
    layers.push_back(layer);
  }
  for (const std::string& channel : channels) {
    layers.push_back({.part = index, .name = channel, .view = layer.view, .channels = {channel}});
  }
}

std::vector<ExrLayer> layers_of(const std::vector<ExrPart>& parts) {
  std::vector<ExrLayer> layers;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    std::map<std::string, std::vector<std::string>> groups;
    for (const std::string& channel : parts[index].channels) groups[parent_of(channel)].push_back(channel);
    for (const auto& [prefix, channels] : groups) add_layers(parts[index], index, prefix, channels, layers);
  }
  if (layers.empty()) throw Damaged("it has no channels");
  for (ExrLayer& layer : layers) layer.role = role_of(layer);
  return layers;
}

/// The first layer with the highest score, if that is above zero.
template <class Score>
const ExrLayer* best(const std::vector<ExrLayer>& layers, Score score) {
  const ExrLayer& layer = *std::ranges::max_element(layers, {}, score);
  return score(layer) > 0 ? &layer : nullptr;
}

const ExrLayer& color_layer(const std::vector<ExrLayer>& layers) {
  return *best(layers, [](const ExrLayer& layer) {
    if (layer.role == "color") return parent_of(layer.channels[0]).empty() ? 6 : 5;
    return 1 + (layer.role.empty() ? 2 : 0) + (layer.channels.size() == 3 ? 1 : 0);
  });
}

/// Of several, the one with the picture's eye and view layer.
const ExrLayer* pass_layer(const std::vector<ExrLayer>& layers, std::string_view pass,
                           const ExrLayer& picture) {
  return best(layers, [&](const ExrLayer& layer) {
    if (layer.role != pass && simplified(layer.name, layer.view) != pass) return 0;
    return 1 + (layer.view == picture.view ? 2 : 0) +
           (parent_of(layer.name) == parent_of(picture.name) ? 1 : 0);
  });
}

[[noreturn]] void refuse(const std::vector<ExrLayer>& layers, const std::string& wanted) {
  std::vector<std::string> names;
  names.reserve(layers.size());
  for (const ExrLayer& layer : layers) names.push_back(layer.name);
  throw UsageError(fmt::format("there is no layer '{}'. Its layers are: {}.", wanted, join(names)));
}

ExrLayer named_layer(const std::vector<ExrLayer>& layers, const std::string& name) {
  if (const auto exact = std::ranges::find(layers, name, &ExrLayer::name); exact != layers.end())
    return *exact;
  for (const ExrLayer& layer : layers) {
    if (std::ranges::count(layer.channels, name) > 0 || layer.alpha == name) {
      return {.part = layer.part, .name = name, .view = layer.view, .role = layer.role, .channels = {name}};
    }
  }
  const ExrLayer* loose =
      best(layers, [&](const ExrLayer& layer) { return int{lowercase(layer.name) == lowercase(name)}; });
  if (loose == nullptr && parent_of(name).empty())
    loose = pass_layer(layers, simplified(name), color_layer(layers));
  if (loose == nullptr) refuse(layers, name);
  return *loose;
}

/// Engines that write only RGBA layers repeat a depth or an id in each channel.
ExrLayer as_pass(ExrLayer layer, const std::string& pass) {
  if (pass.empty()) return layer;
  layer.role = pass;
  if (is_geometry(pass)) layer.alpha.clear();
  if (is_single_valued(pass) && !layer.luminance_chroma) layer.channels.resize(1);
  return layer;
}

}  // namespace

ExrSelection select_exr_layers(const std::vector<ExrPart>& parts, const ReadOptions& options) {
  const std::vector<ExrLayer> layers = layers_of(parts);
  ExrLayer picture = options.layer.empty() ? color_layer(layers) : named_layer(layers, options.layer);
  if (options.layer.empty() && !options.pass.empty()) {
    if (const ExrLayer* layer = pass_layer(layers, options.pass, picture)) {
      picture = *layer;
    } else if (layers.size() > 1 && is_geometry(options.pass)) {
      refuse(layers, options.pass);
    }
  }
  ExrSelection selection{as_pass(picture, options.pass)};
  if (!options.own_passes || !options.pass.empty()) return selection;
  for (const Role& role : roles) {
    const std::string pass(role.pass);
    const ExrLayer* layer = pass == "color" ? nullptr : pass_layer(layers, pass, picture);
    if (layer != nullptr) selection.passes[pass] = as_pass(*layer, pass);
  }
  return selection;
}

}  // namespace halation
