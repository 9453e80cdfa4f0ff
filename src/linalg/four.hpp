// For *_simd.cpp files.
#pragma once

namespace stiction::linalg {

/// Every target uses this width, which the compiler splits as it must, and so gets the same bits.
using Four [[gnu::vector_size(32), gnu::aligned(8), gnu::may_alias]] = double;

}  // namespace stiction::linalg
