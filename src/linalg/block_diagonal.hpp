#pragma once

#include "exec/buffer.hpp"
#include "math/mat3.hpp"

namespace stiction::linalg {

/// y[i] = blocks[i] * x[i] for each block, as in a block-Jacobi preconditioner. x and y must not
/// overlap.
void multiply_blocks(Executor& executor, Reads<Sym3> blocks, Reads<Vec3> x, Writes<Vec3> y);

}  // namespace stiction::linalg
