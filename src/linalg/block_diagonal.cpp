#include "linalg/block_diagonal.hpp"

#include "exec/launch.hpp"
#include "linalg/vector_kernels.hpp"

namespace stiction::linalg {
namespace {

struct MultiplyBlock {
  Reads<Sym3> blocks;
  Reads<Vec3> x;
  Writes<Vec3> y;

  STICTION_INLINE void operator()(std::size_t at) const { y[at] = blocks[at] * x[at]; }
};

}  // namespace

void multiply_blocks(Executor& executor, Reads<Sym3> blocks, Reads<Vec3> x, Writes<Vec3> y) {
  if (!executor.on_host()) {
    launch(executor, blocks.size(), MultiplyBlock{blocks, x, y});
    return;
  }
  for_each_chunk(
      blocks.size(), vector_grain, [&](std::size_t /*chunk*/, std::size_t begin, std::size_t end) {
        vector_kernels().multiply_blocks(&blocks[begin], &x[begin], &y[begin], end - begin);
      });
}

}  // namespace stiction::linalg
