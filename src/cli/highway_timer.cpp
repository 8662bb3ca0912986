#include <cstdint>

// Highway 1.0 spends 3 ms calibrating its benchmark timer whenever it is loaded, which is a seventh of a
// whole `compare`. Halation never uses that timer, and the dynamic linker prefers this definition.
namespace hwy::platform {

std::uint64_t TimerResolution() { return 1; }  // NOLINT(readability-identifier-naming)

}  // namespace hwy::platform
