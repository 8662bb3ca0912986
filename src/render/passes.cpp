#include "render/passes.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "halation/error.h"
#include "media/still/identify.h"
#include "render/folder.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view stem_mark = "{stem}";

bool has_stem_mark(const fs::path& source) { return source.native().find(stem_mark) != std::string::npos; }

fs::path with_stem(std::string pattern, const std::string& stem) {
  for (std::size_t at = 0; (at = pattern.find(stem_mark, at)) != std::string::npos; at += stem.size()) {
    pattern.replace(at, stem_mark.size(), stem);
  }
  return pattern;
}

fs::path without_extension(fs::path path) { return path.replace_extension(); }

}  // namespace

void require_passes_are_read(const std::vector<PassUse>& uses, const PassRequest& request) {
  std::vector<std::string> names;
  names.reserve(uses.size() + 1);
  for (const PassUse& use : uses) names.push_back(use.name);
  const auto require = [&](const char* flag, const std::string& name) {
    if (std::ranges::count(names, name) > 0) return;
    throw UsageError(fmt::format(
        "{}: the look reads no pass '{}'. {}", flag, name,
        names.empty() ? "It reads none: choose a preset or a node that does." : suggest(name, names)));
  };
  for (const auto& [name, source] : request.sources) require("--pass", name);
  names.emplace_back("source");
  for (const auto& [name, layer] : request.layers) require("--layer", name);
}

PassPairing::PassPairing(PassRequest request) : request_(std::move(request)) {
  for (const auto& [pass, source] : request_.sources) {
    if (has_stem_mark(source) || source == "-") continue;
    std::error_code error;
    const fs::file_status status = fs::status(source, error);
    if (error) {
      throw MediaError(fmt::format("{}: cannot be read for the {} pass ({}). Check the path.",
                                   source.string(), pass, error.message()));
    }
    if (!fs::is_directory(status)) continue;
    const FolderListing found = list_folder(source);
    if (!found.failures.empty()) throw MediaError(found.failures.front());
    Listing& listing = folders_[pass];
    for (const fs::path& file : found.files) {
      if (has_media_extension(file)) listing.emplace(without_extension(file), file);
    }
  }
}

bool PassPairing::is_shared(const std::string& pass) const {
  return !folders_.contains(pass) && !has_stem_mark(request_.sources.at(pass));
}

std::vector<fs::path> PassPairing::candidates(const std::string& pass, const fs::path& name) const {
  const fs::path& source = request_.sources.at(pass);
  if (!folders_.contains(pass)) return {with_stem(source, name.stem())};

  std::vector<fs::path> matches;
  for (auto [match, end] = folders_.at(pass).equal_range(without_extension(name)); match != end; ++match) {
    if (match->second == name) return {source / name};
    matches.push_back(source / match->second);
  }
  return matches;
}

fs::path PassPairing::find(const std::string& pass, const fs::path& name) const {
  const fs::path& source = request_.sources.at(pass);
  const std::vector<fs::path> matches = candidates(pass, name);
  if (matches.size() == 1) return matches.front();
  throw MediaError(
      matches.empty()
          ? fmt::format("{}: its {} pass is missing: there is no {}.*. Add it, or give a path with {}.",
                        name.string(), pass, (source / without_extension(name)).string(), stem_mark)
          : fmt::format("{}: its {} pass could be {}. Keep one, or give a path with {}.", name.string(), pass,
                        join({matches.begin(), matches.end()}, " or "), stem_mark));
}

PassRequest PassPairing::pair(const fs::path& name) const {
  PassRequest paired = request_;
  for (auto& [pass, source] : paired.sources) source = find(pass, name);
  return paired;
}

}  // namespace halation
