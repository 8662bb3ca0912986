#include "fuzz/harness.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace halation::test;
  render_or_refuse({.filters = {"expression:rgb=" + text_of(data, size)}});
  return 0;
}
