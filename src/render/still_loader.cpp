#include "render/still_loader.h"

#include "media/still/input_file.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

PassRequest checked(const Look& look, PassRequest request) {
  require_passes_are_read(look, request);
  return request;
}

}  // namespace

StillLoader::StillLoader(Look look, PassRequest request)
    : look_(std::move(look)), pairing_(checked(look_, std::move(request))) {
  for (const PassUse& use : look_.passes()) {
    if (!pairing_.request().sources.contains(use.name) || !pairing_.is_shared(use.name)) continue;
    shared_[use.name] = read_still(pairing_.request().sources.at(use.name), options_for(use)).frame;
  }
}

ReadOptions StillLoader::options_for(const PassUse& use) const {
  return {.as_data = use.is_data,
          .layer = pairing_.request().layer(use.name),
          .pass = use.name,
          .own_passes = false};
}

Passes StillLoader::load_passes(const fs::path& name) const {
  Passes passes = shared_;
  for (const PassUse& use : look_.passes()) {
    if (!pairing_.request().sources.contains(use.name) || passes.contains(use.name)) continue;
    passes[use.name] = read_still(pairing_.find(use.name, name), options_for(use)).frame;
  }
  return passes;
}

Still StillLoader::load(const fs::path& path, const fs::path& name) const {
  return load_bytes(InputFile(path).whole(), path, name);
}

Still StillLoader::load_bytes(std::string_view bytes, const fs::path& path, const fs::path& name) const {
  const PassRequest& request = pairing_.request();
  const std::string shown = path == "-" ? "standard input" : path.string();
  Passes passes = load_passes(name.empty() ? path.filename() : name);
  for (const PassUse& use : look_.passes()) {
    if (passes.contains(use.name) || !request.layers.contains(use.name)) continue;
    passes[use.name] = decode_still(bytes, shown, options_for(use)).frame;
  }

  Still still = decode_still(
      bytes, shown, {.layer = request.layer("source"), .own_passes = passes.size() < look_.passes().size()});
  for (const PassUse& use : look_.passes()) {
    if (still.passes.contains(use.name)) passes.try_emplace(use.name, still.passes.at(use.name));
  }
  still.passes = std::move(passes);
  return still;
}

}  // namespace halation
