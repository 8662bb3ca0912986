#include "image/memory.h"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

namespace halation {

std::shared_ptr<void> allocate_pixels(std::size_t bytes) {
  constexpr std::size_t huge_page = 2 << 20;
  const std::size_t alignment = bytes >= huge_page ? huge_page : 64;
  const std::size_t rounded = (bytes / alignment + 1) * alignment;
  void* memory = std::aligned_alloc(alignment, rounded);
  if (memory == nullptr) throw std::bad_alloc();
  if (alignment == huge_page) madvise(memory, rounded, MADV_HUGEPAGE);
  return {memory, std::free};
}

}  // namespace halation
