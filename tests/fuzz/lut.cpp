#include "fuzz/harness.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace halation::test;
  fuzz_folder().write("look.cube", text_of(data, size));
  render_or_refuse({.filters = {"lut:file=look.cube"}});
  return 0;
}
