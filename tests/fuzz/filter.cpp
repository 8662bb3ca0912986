#include "base/text.h"
#include "fuzz/harness.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace halation::test;
  const std::string text = text_of(data, size);
  if (has_path(text)) return 0;
  // Each line is one -f.
  const std::vector<std::string_view> filters = halation::lines(text);
  render_or_refuse({.filters = {filters.begin(), filters.end()}});
  return 0;
}
