#include "render/still_loader.h"

#include "media/clip/reader.h"

namespace halation {
namespace {

PassPairing checked_pairing(const Look& look, PassRequest request) {
  require_passes_are_read(look.passes(), request);
  return PassPairing(std::move(request));
}

}  // namespace

Still read_first_frame(const Input& input, const ReadOptions& options) {
  if (input.is_clip()) {
    const std::string head(input.pipe ? input.pipe->first(0) : "");
    return {ClipReader::open(input.path, {.as_data = options.as_data, .head = head})->next().value().picture};
  }
  return input.pipe ? decode_still(input.pipe->whole(), input.pipe->name(), options)
                    : read_still(input.path, options);
}

StillLoader::StillLoader(const Look& look, PassRequest request)
    : StillLoader(look.passes(), checked_pairing(look, std::move(request))) {}

StillLoader::StillLoader(std::vector<PassUse> uses, PassPairing pairing)
    : uses_(std::move(uses)), pairing_(std::move(pairing)) {
  const auto& sources = pairing_.request().sources;
  for (const PassUse& use : uses_) {
    if (!sources.contains(use.name) || !pairing_.is_shared(use.name)) continue;
    shared_[use.name] = read_first_frame(open_input(sources.at(use.name)), options_for(use)).frame;
  }
}

ReadOptions StillLoader::options_for(const PassUse& use) const {
  return {.as_data = use.is_data,
          .layer = pairing_.request().layer(use.name),
          .pass = use.name,
          .own_passes = false};
}

Still StillLoader::load(const std::filesystem::path& path, const std::filesystem::path& name) const {
  Input input = open_input(path);
  if (!name.empty()) input.name = name;
  return load(input);
}

Still StillLoader::load(const Input& input) const {
  const PassRequest& request = pairing_.request();
  Passes passes = shared_;
  for (const PassUse& use : uses_) {
    if (passes.contains(use.name)) continue;
    if (request.sources.contains(use.name)) {
      const Input source = open_input(pairing_.find(use.name, input.name));
      passes[use.name] = read_first_frame(source, options_for(use)).frame;
    } else if (request.layers.contains(use.name)) {
      passes[use.name] = read_first_frame(input, options_for(use)).frame;
    }
  }

  Still still =
      read_first_frame(input, {.layer = request.layer("source"), .own_passes = passes.size() < uses_.size()});
  for (const PassUse& use : uses_) {
    if (still.passes.contains(use.name)) passes.try_emplace(use.name, still.passes.at(use.name));
  }
  still.passes = std::move(passes);
  return still;
}

}  // namespace halation
