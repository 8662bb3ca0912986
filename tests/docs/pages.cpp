#include "docs/pages.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace halation::test {
namespace {

/// As GitHub makes it.
std::string anchor_of(std::string_view heading) {
  std::string anchor = lowercase(trim(heading.substr(heading.find_first_not_of('#'))));
  std::ranges::replace(anchor, ' ', '-');
  std::erase_if(anchor, [](unsigned char c) { return std::isalnum(c) == 0 && c != '-' && c != '_'; });
  return anchor;
}

}  // namespace

Page::Page(const std::filesystem::path& file) : path(file) {
  const std::string text = read_text_file(file, 1 << 20);
  bool is_fenced = false;
  int number = 0;
  for (const std::string_view line : lines(text)) {
    ++number;
    if (trim(line).starts_with("```")) {
      is_fenced = !is_fenced;
      if (!is_fenced) continue;
      Block& block = blocks.emplace_back(Block{file.filename().string() + ":" + std::to_string(number)});
      for (const std::string_view word : words(line, "` ")) {
        (word.starts_with("file=") ? block.file : block.language) = word.substr(word.find('=') + 1);
      }
    } else if (is_fenced) {
      blocks.back().text.append(line).append("\n");
    } else if (line.starts_with('#')) {
      anchors.push_back(anchor_of(line));
    } else {
      for (std::size_t at = 0; (at = line.find("](", at)) != std::string_view::npos;) {
        at += 2;
        links.emplace_back(line.substr(at, line.find(')', at) - at));
      }
    }
  }
}

void Page::save_files(const Scratch& scratch) const {
  for (const Block& block : blocks) {
    if (!block.file.empty()) scratch.write(block.file, block.text);
  }
}

std::vector<Page> all_pages() {
  std::vector<Page> pages;
  for (const char* folder : {"", "docs", "assets", "bench"}) {
    for (const auto& entry : std::filesystem::directory_iterator(checkout / folder)) {
      if (entry.path().extension() == ".md") pages.emplace_back(entry.path());
    }
  }
  return pages;
}

}  // namespace halation::test
