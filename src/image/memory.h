#pragma once

#include <cstddef>
#include <memory>

namespace halation {

/// Unset memory, aligned for any vector. Large blocks ask for huge pages, since faulting a frame in 4 KB at a
/// time costs more than filtering it. Throws std::bad_alloc.
std::shared_ptr<void> allocate_pixels(std::size_t bytes);

}  // namespace halation
