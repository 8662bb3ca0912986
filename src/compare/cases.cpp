#include "compare/cases.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "compare/glob.h"
#include "compare/pairs.h"
#include "halation/error.h"
#include "render/folder.h"

namespace halation {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view frames_suffix = ".frames";
constexpr std::string_view hashes_suffix = ".hashes.json";

bool lies_in(const fs::path& path, const fs::path& folder) {
  const fs::path way = fs::proximate(fs::absolute(path), fs::absolute(folder));
  return *way.begin() != "..";
}

/// Empty for a single file. A name that exists is never a pattern.
std::optional<Glob> glob_of(const Recipe& recipe) {
  if (is_folder(recipe.input)) return Glob{recipe.input, "**"};
  if (FileId::of(recipe.input)) return std::nullopt;
  // The suite's own folder is literal, whatever its name.
  const fs::path& folder = recipe.look.folder;
  const bool is_inside = !folder.empty() && recipe.input.native().starts_with((folder / "").native());
  Glob glob = Glob::parse(is_inside ? recipe.input.native().substr((folder / "").native().size())
                                    : recipe.input.native());
  if (is_inside) glob.base = folder / glob.base;
  return glob.pattern.empty() ? std::nullopt : std::optional(glob);
}

/// What the names of a recipe's cases start with, where they go by their inputs.
std::string prefix_of(const Recipe& recipe) {
  const std::string prefix = recipe.name.empty() ? fs::path(recipe.look.preset).stem().string() : recipe.name;
  return prefix.empty() ? "" : prefix + "/";
}

Look look_of(const Recipe& recipe) {
  try {
    Look look(recipe.look);
    require_passes_are_read(look.passes(), recipe.passes);
    return look;
  } catch (const UsageError& error) {
    throw UsageError(recipe.place + ": " + error.what());
  }
}

void choose_golden(Case& item, const fs::path& goldens) {
  const auto ending_in = [&](const std::string& extension) {
    return lowercase(item.name).ends_with(lowercase(extension)) ? item.name : item.name + extension;
  };
  const auto choose = [&](GoldenKind kind, const std::string& file) {
    item.kind = kind;
    item.golden = goldens / file;
  };
  item.input_is_clip = holds_clip(item.input);
  const Recipe& recipe = *item.recipe;
  if (recipe.frames && !recipe.frames->end && !item.input_is_clip && FileId::of(item.input)) {
    throw UsageError(fmt::format(R"({}.frames: {} is a still, so the range needs an end, as in "0:30".)",
                                 recipe.place, item.input.string()));
  }
  if (recipe.fps && item.input_is_clip) {
    throw UsageError(fmt::format("{}.fps: {} is a clip, which keeps its own frame times. Remove the key.",
                                 recipe.place, item.input.string()));
  }
  if (recipe.pin.value_or(item.is_moving() ? Pin::hash : Pin::picture) == Pin::hash) {
    choose(GoldenKind::hashes, item.name + std::string(hashes_suffix));
  } else if (item.is_plain()) {
    choose(GoldenKind::copy, ending_in(item.input.extension()));
  } else if (item.is_moving()) {
    choose(GoldenKind::frames, item.name + std::string(frames_suffix));
  } else {
    choose(GoldenKind::picture, ending_in(".png"));
  }
}

std::vector<Case> cases_of(const Recipe& recipe, const Look& look, const std::vector<fs::path>& excluded) {
  const auto pairing = std::make_shared<const PassPairing>(recipe.passes);
  const std::optional<Glob> glob = glob_of(recipe);
  if (!glob) {
    const fs::path file = recipe.input.filename();
    return {{&recipe, look, pairing, recipe.name.empty() ? prefix_of(recipe) + file.string() : recipe.name,
             recipe.input, file}};
  }
  std::vector<Case> cases;
  const fs::path base = glob->base.empty() ? "." : glob->base;
  for (const fs::path& name : is_folder(base) ? list_media(base, excluded) : std::vector<fs::path>()) {
    if (glob->matches(name))
      cases.push_back({&recipe, look, pairing, prefix_of(recipe) + name.string(), glob->base / name, name});
  }
  // It stays a case, which fails for want of its input while the others go on.
  if (cases.empty())
    cases.push_back({&recipe, look, pairing, prefix_of(recipe) + glob->pattern.string(), recipe.input});
  return cases;
}

/// The files and folders of frames in the goldens' folder, relative to it.
std::set<fs::path> stored_goldens(const fs::path& goldens, const std::vector<fs::path>& excluded) {
  std::set<fs::path> stored;
  for (const fs::path& file : list_folder(goldens, excluded).files) {
    if (is_hidden(file) || !(file.native().ends_with(hashes_suffix) || is_media(goldens / file))) continue;
    stored.insert(file.parent_path().extension() == frames_suffix ? file.parent_path() : file);
  }
  return stored;
}

/// The name of the case that a golden was made for, if that name was its input's.
std::string name_behind(std::string golden) {
  for (const std::string_view suffix : {frames_suffix, hashes_suffix, std::string_view(".png")}) {
    if (!golden.ends_with(suffix)) continue;
    std::string shorter = golden.substr(0, golden.size() - suffix.size());
    if (suffix != ".png" || has_media_extension(shorter)) return shorter;
  }
  return golden;
}

/// The case that `golden` would belong to if its input were still there for a glob to find.
std::optional<Case> orphan_of(const Suite& suite, const fs::path& golden, const std::string& name) {
  for (const Recipe& recipe : suite.recipes) {
    const std::string prefix = prefix_of(recipe);
    const std::optional<Glob> glob = name.starts_with(prefix) ? glob_of(recipe) : std::nullopt;
    if (!glob || !glob->matches(name.substr(prefix.size()))) continue;
    return Case{.recipe = &recipe,
                .look = Look(),
                .name = name,
                .input = glob->base / name.substr(prefix.size()),
                .golden = suite.goldens / golden,
                .is_orphan = true};
  }
  return std::nullopt;
}

}  // namespace

bool Case::is_plain() const {
  return look.is_plain() && recipe->render.size == Size() && recipe->passes.layers.empty() &&
         input_is_clip == is_moving();
}

Cases find_cases(const Suite& suite, std::vector<fs::path> excluded) {
  if (lies_in(suite.file, suite.goldens)) {
    throw UsageError(
        fmt::format("{}: goldens: the suite lies in that folder. Give the goldens one of their own.",
                    suite.file.string()));
  }
  std::set<fs::path> stored = stored_goldens(suite.goldens, excluded);
  excluded.push_back(suite.goldens);

  Cases cases;
  std::set<std::string> names;
  // By lower case, since a checkout may be on a file system that ignores it.
  std::set<std::string> taken;
  for (const Recipe& recipe : suite.recipes) {
    std::vector<fs::path> read = {recipe.input, recipe.criteria.ignored.mask};
    for (const auto& [pass, source] : recipe.passes.sources) read.push_back(source);
    for (const fs::path& path : read) {
      if (path.empty() || !lies_in(path, suite.goldens)) continue;
      throw UsageError(
          fmt::format("{}: {} lies among the goldens, which --update replaces. Move it out of {}.",
                      recipe.place, path.string(), suite.goldens.string()));
    }
    for (Case& item : cases_of(recipe, look_of(recipe), excluded)) {
      choose_golden(item, suite.goldens);
      if (!taken.insert(lowercase(item.golden.string())).second || !names.insert(item.name).second) {
        throw UsageError(fmt::format(
            "{}: the case '{}' would share its name or golden with another. Give each entry its own 'name'.",
            recipe.place, item.name));
      }
      stored.erase(item.golden.lexically_relative(suite.goldens));
      cases.all.push_back(std::move(item));
    }
  }

  for (const fs::path& golden : stored) {
    const std::string name = name_behind(golden);
    if (auto orphan = names.contains(name) ? std::nullopt : orphan_of(suite, golden, name)) {
      cases.all.push_back(std::move(*orphan));
    } else {
      cases.stale.push_back(suite.goldens / golden);
    }
  }
  return cases;
}

std::vector<Case> select_cases(const std::vector<Case>& cases, const std::vector<std::string>& patterns) {
  const auto fits = [](const std::string& pattern, const Case& item) {
    return Glob{{}, fs::path(pattern) / "**"}.matches(item.name);
  };
  for (const std::string& pattern : patterns) {
    if (std::ranges::any_of(cases, [&](const Case& item) { return fits(pattern, item); })) continue;
    std::vector<std::string> names(cases.size());
    std::ranges::transform(cases, names.begin(), &Case::name);
    throw UsageError(fmt::format("--case: no case is named '{}'. {}", pattern, suggest(pattern, names)));
  }
  std::vector<Case> selected;
  std::ranges::copy_if(cases, std::back_inserter(selected), [&](const Case& item) {
    return patterns.empty() ||
           std::ranges::any_of(patterns, [&](const auto& pattern) { return fits(pattern, item); });
  });
  return selected;
}

}  // namespace halation
