#include "preset/library.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>
#include <set>

#include "base/text.h"
#include "preset/look.h"
#include "preset/preset.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

const std::map<std::string, std::string_view>& built_in_presets() {
  static const std::map<std::string, std::string_view> presets = {
#include "built_in_presets.inc"
  };
  return presets;
}

std::vector<fs::path> user_folders(const fs::path& start) {
  std::vector<fs::path> folders;
  std::error_code ignored;
  for (fs::path at = fs::weakly_canonical(fs::absolute(start / ".", ignored), ignored);;
       at = at.parent_path()) {
    folders.push_back(at / ".halation/presets");
    if (at == at.parent_path()) break;
  }
  const char* const configured = std::getenv("XDG_CONFIG_HOME");
  const char* const home = std::getenv("HOME");
  if (configured != nullptr && *configured != '\0') {
    folders.push_back(fs::path(configured) / "halation/presets");
  } else if (home != nullptr) {
    folders.push_back(fs::path(home) / ".config/halation/presets");
  }
  return folders;
}

std::vector<std::string> names_from(const fs::path& start) {
  std::vector<std::string> names = built_in_preset_names();
  std::set<std::string> own;
  for (const fs::path& folder : user_folders(start)) {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
      const std::string name = entry.path().stem();
      if (entry.path().extension() == ".json" && !built_in_presets().contains(name)) own.insert(name);
    }
  }
  names.insert(names.end(), own.begin(), own.end());
  return names;
}

/// A pipe gives its text only once, and a command may load its preset many times.
PresetSource from_pipe(const fs::path& pipe) {
  static std::mutex mutex;
  static std::map<fs::path, std::string> texts;
  const std::lock_guard lock(mutex);
  if (!texts.contains(pipe)) texts.emplace(pipe, read_text_file(pipe, Preset::max_bytes));
  return {pipe.string(), {}, texts.at(pipe)};
}

PresetSource from_file(const fs::path& file) {
  std::error_code missing;
  if (file == "/dev/stdin" || fs::is_fifo(file, missing)) return from_pipe(file);
  return {file.string(), file, read_text_file(file, Preset::max_bytes)};
}

}  // namespace

std::vector<std::string> built_in_preset_names() {
  std::vector<std::string> names;
  for (const auto& [name, text] : built_in_presets()) names.push_back(name);
  return names;
}

std::vector<std::string> preset_names() { return names_from({}); }

PresetSource find_preset(const std::string& name, const fs::path& folder, const std::string& place) {
  if (lowercase(name).ends_with(".json") || name.find('/') != std::string::npos)
    return from_file(folder / name);
  if (const auto found = built_in_presets().find(name); found != built_in_presets().end()) {
    return {"preset " + name, {}, std::string(found->second)};
  }
  for (const fs::path& home : user_folders(folder)) {
    std::error_code ignored;
    if (fs::exists(home / (name + ".json"), ignored)) return from_file(home / (name + ".json"));
  }
  if (std::ranges::count(node_types(), name, &NodeType::name) > 0) {
    throw UsageError(fmt::format(
        R"({0}: '{1}' is a node, not a preset. Write -f {1}, or "type": "{1}" in a preset.)", place, name));
  }
  throw UsageError(fmt::format("{}: there is no preset '{}'. {} A file needs its .json ending.", place, name,
                               suggest(name, names_from(folder))));
}

}  // namespace halation
