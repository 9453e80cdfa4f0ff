#include "exec/memory.hpp"

#include <cstdint>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace stiction {

void prefer_large_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
  constexpr std::size_t large_page = std::size_t{2} << 20U;
  const std::size_t lead = -reinterpret_cast<std::uintptr_t>(memory) % large_page;
  if (bytes < lead + large_page) return;
  // Only a hint, so a refusal changes nothing.
  madvise(static_cast<char*>(memory) + lead, (bytes - lead) / large_page * large_page,
          MADV_HUGEPAGE);
#endif
}

}  // namespace stiction
