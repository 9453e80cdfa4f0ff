// For *_simd.cpp files: the widest pack of the target that they are built for.
#pragma once

#include <cstddef>

namespace stiction::STICTION_TARGET {

#if STICTION_PACK_BYTES == 0
using Doubles = double;
#else
using Doubles [[gnu::vector_size(STICTION_PACK_BYTES)]] = double;
#endif

constexpr std::size_t width = STICTION_PACK_BYTES == 0 ? 1 : STICTION_PACK_BYTES / sizeof(double);

}  // namespace stiction::STICTION_TARGET
