#include "fuzz/harness.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace halation::test;
  fuzz_folder().write("colors.hex", text_of(data, size));
  render_or_refuse({.filters = {"dither:palette=colors.hex"}});
  return 0;
}
