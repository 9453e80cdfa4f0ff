// A sum of r r^T over sparse vectors r. It is kept as those vectors, since as a matrix it would
// couple every two nodes of each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "exec/buffer.hpp"
#include "math/mat3.hpp"

namespace stiction::linalg {

class OuterProducts {
 public:
  /// Vector v has entries from starts[v] to before starts[v + 1], each at a node of its own.
  OuterProducts(Executor& executor, std::span<const std::uint32_t> starts,
                std::span<const std::uint32_t> nodes);

  [[nodiscard]] Reads<std::uint32_t> starts() const { return starts_; }
  [[nodiscard]] Reads<std::uint32_t> nodes() const { return nodes_; }
  [[nodiscard]] Writes<Vec3> entries() { return entries_; }

  /// Follows a change of the entries.
  void add_diagonal(Writes<Mat3> diagonal);
  /// Adds the product of all but the blocks that `add_diagonal` gave.
  void add_product(Reads<Vec3> x, Writes<Vec3> y) const;

 private:
  Executor& executor_;
  Buffer<std::uint32_t> starts_{executor_};
  Buffer<std::uint32_t> nodes_{executor_};
  Buffer<Vec3> entries_{executor_};
  // The same entries, listed by node.
  Buffer<std::uint32_t> node_starts_{executor_};
  Buffer<std::uint32_t> mirror_vectors_{executor_};
  Buffer<std::uint32_t> mirror_sources_{executor_};
  Buffer<Vec3> mirror_entries_{executor_};
  Buffer<Sym3> diagonal_{executor_};
  mutable Buffer<double> projections_{executor_};
};

}  // namespace stiction::linalg
