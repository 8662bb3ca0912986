// Each shell's script only passes the words typed so far to `halation completion --suggest`, so the logic is
// written once and also knows the user's own presets.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "cli/command.h"
#include "halation/error.h"
#include "kernels/simd.h"
#include "nodes/node.h"
#include "preset/look.h"

namespace halation::cli {
namespace {

const std::map<std::string, std::string_view>& scripts() {
  static const std::map<std::string, std::string_view> by_shell = {{"bash", R"sh(_halation() {
  mapfile -t COMPREPLY < <("$1" completion --suggest -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null | cut -f1)
}
complete -o default -F _halation halation
)sh"},
                                                                   {"zsh", R"sh(#compdef halation
_halation() {
  local -a offers
  offers=(${(f)"$($words[1] completion --suggest -- "${(@)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
  offers=("${(@)${(@)offers//:/\\:}//$'\t'/:}")
  if (( $#offers )); then
    _describe halation offers
  else
    compset -P 1 '*='
    _files
  fi
}
if [[ $funcstack[1] == _halation ]]; then _halation "$@"; else compdef _halation halation; fi
)sh"},
                                                                   {"fish", R"sh(function __halation_offers
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    $words[1] completion --suggest -- $words[2..] "$current" 2>/dev/null
end
complete -c halation -a '(__halation_offers)'
complete -c halation -f -n 'count (__halation_offers) >/dev/null'
)sh"}};
  return by_shell;
}

/// Words, each with what it means.
using Offers = std::vector<std::pair<std::string, std::string>>;

Offers offers_of(const std::vector<std::string>& words) {
  Offers offers;
  for (const std::string& word : words) offers.emplace_back(word, "");
  return offers;
}

Offers offers_of(Complete kind) {
  Offers offers;
  switch (kind) {
    case Complete::preset:
      return offers_of(preset_names());
    case Complete::node:
      for (const NodeType& type : node_types()) offers.emplace_back(type.name, type.summary);
      return offers;
    case Complete::simd:
      return offers_of(simd_targets());
    case Complete::command:
      for (const Command& command : commands()) offers.emplace_back(command.name, command.summary);
      return offers;
    default:
      return offers;
  }
}

/// What may stand in place of the last of `words`. With nothing to offer, the shell completes file names.
Offers offers_for(const std::vector<std::string>& words) {
  if (words.size() < 2) return offers_of(Complete::command);
  const Command& command = find_command(words.front());
  const std::string& previous = words[words.size() - 2];
  for (const Option& option : command.options) {
    if (option.value.empty() ||
        (previous != "--" + option.name && previous != std::string{'-', option.letter}))
      continue;
    return option.choices.empty() ? offers_of(option.complete) : offers_of(option.choices);
  }
  if (!words.back().starts_with('-')) {
    return offers_of(command.operands.empty() ? Complete::nothing : command.operands.back().complete);
  }
  Offers offers;
  for (const Option& option : command.options) offers.emplace_back("--" + option.name, option.help);
  return offers;
}

int run(const Arguments& arguments) {
  const std::vector<std::string>& words = arguments.operands;
  if (arguments.has("suggest")) {
    for (const auto& [word, meaning] : offers_for(words)) {
      if (word.starts_with(words.back())) fmt::print("{}{}{}\n", word, meaning.empty() ? "" : "\t", meaning);
    }
    return exit_done;
  }
  const std::string shell = join(words, " ");
  if (!scripts().contains(shell)) {
    throw UsageError(
        fmt::format("there is no completion for '{}'. {}", shell, suggest(shell, {"bash", "zsh", "fish"})));
  }
  fmt::print("{}", scripts().at(shell));
  return exit_done;
}

}  // namespace

Command completion_command() {
  return {
      .name = "completion",
      .summary = "Print the completion script for bash, zsh or fish.",
      .operands = {{.name = "SHELL",
                    .help = "`bash`, `zsh` or `fish`.",
                    .repeatable = true,
                    .complete = Complete::nothing}},
      .options = {{"suggest", "",
                   "Take the arguments for a command line and print what may end it, as the scripts do."}},
      .examples = {{"For this bash session", "source <(halation completion bash)"}},
      .run = run};
}

}  // namespace halation::cli
