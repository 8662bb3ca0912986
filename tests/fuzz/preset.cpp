#include "fuzz/harness.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace halation::test;
  const std::string text = text_of(data, size);
  if (has_path(text)) return 0;
  fuzz_folder().write("look.json", text);
  render_or_refuse({.preset = "look.json"});
  return 0;
}
