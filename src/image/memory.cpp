#include "image/memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <mutex>
#include <new>
#include <vector>

namespace halation {
namespace {

constexpr std::size_t huge_page = 2 << 20;
constexpr std::size_t most_spare_bytes = 32 << 20;

/// Large blocks come straight from the system, since aligning them leaves holes in malloc's heap that grow
/// with the length of a batch. The latest few are kept, so that a stream of frames does not fault each one in
/// anew.
class LargeBlocks {
 public:
  void* take(std::size_t bytes) {
    {
      const std::lock_guard lock(mutex_);
      const auto found = std::ranges::find(spare_, bytes, &Block::bytes);
      if (found != spare_.end()) {
        void* memory = found->memory;
        spare_bytes_ -= bytes;
        spare_.erase(found);
        return memory;
      }
    }
    return map_aligned(bytes);
  }

  void give_back(void* memory, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    spare_.insert(spare_.begin(), {memory, bytes});
    for (spare_bytes_ += bytes; spare_bytes_ > most_spare_bytes; spare_.pop_back()) {
      munmap(spare_.back().memory, spare_.back().bytes);
      spare_bytes_ -= spare_.back().bytes;
    }
  }

 private:
  struct Block {
    void* memory;
    std::size_t bytes;
  };

  static void* map_aligned(std::size_t bytes) {
    void* mapped =
        mmap(nullptr, bytes + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) throw std::bad_alloc();
    const std::size_t lead = -reinterpret_cast<std::uintptr_t>(mapped) % huge_page;
    char* memory = static_cast<char*>(mapped) + lead;
    if (lead > 0) munmap(mapped, lead);
    munmap(memory + bytes, huge_page - lead);
    madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
  }

  std::mutex mutex_;
  std::vector<Block> spare_;  ///< The latest first.
  std::size_t spare_bytes_ = 0;
};

}  // namespace

std::shared_ptr<void> allocate_pixels(std::size_t bytes) {
  const std::size_t alignment = bytes >= huge_page ? huge_page : 64;
  const std::size_t rounded = (bytes / alignment + 1) * alignment;
  if (alignment == huge_page) {
    static const auto blocks = std::make_shared<LargeBlocks>();
    return {blocks->take(rounded),
            [owner = blocks, rounded](void* memory) { owner->give_back(memory, rounded); }};
  }
  // Aligned by hand: glibc before 2.38 seldom reuses what aligned_alloc frees, so a long batch would grow.
  std::size_t room = rounded + alignment;
  void* memory = std::malloc(room);
  if (memory == nullptr) throw std::bad_alloc();
  const std::shared_ptr<void> block(memory, std::free);
  return {block, std::align(alignment, rounded, memory, room)};
}

}  // namespace halation
