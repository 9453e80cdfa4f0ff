// Turns the folds of all shells into moments, by kernels with no reduction between them.
//
// A Chebyshev polynomial of the compliance stands in for its inverse. It is one fixed, symmetric
// and positive matrix, so the moments are the exact gradient of the energy that is returned.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "elasticity/element_batch.hpp"
#include "exec/buffer.hpp"

namespace stiction {

struct ShellHinge {
  std::uint32_t element = 0;  ///< In its group.
  double scale = 0;           ///< Gives the compliance a unit diagonal.
  double damping = 0;         ///< s
};

/// Entries of a row, off the diagonal. A hinge has four neighbours, unless sheets branch there.
struct ComplianceRow {
  std::array<double, 4> values{};
  std::array<std::uint32_t, 4> columns{};
  std::uint32_t more = 0;  ///< The row's next four, or zero.
};

/// The hinges of all shells, on the host.
struct HingeLayout {
  /// The list's batches lie end to end in their group, from block `first_block`.
  void add(const ElementList& list, std::span<const ElementBatch> batches, std::size_t first_block,
           double damping);

  std::vector<ShellHinge> hinges;
  std::vector<Coupling> entries;  ///< Scaled, off the diagonal.
  double least_eigenvalue = 1;
};

class ShellMoments {
 public:
  ShellMoments(Executor& executor, const HingeLayout& layout);

  /// The arrays are those of the bending elements' group. `past` has the folds at the step's start.
  void begin_step(Reads<double> values, Reads<double> past, double span);
  /// Writes each element's moment among its values, and the energy to energy[0].
  void bend(Reads<double> folds, Reads<double> past, Writes<double> values, Writes<double> energy);

 private:
  /// From `loads_` to `solution_`.
  void solve();

  Executor& executor_;
  double centre_ = 1;  ///< Of the compliance's eigenvalues.
  double radius_ = 0;
  int degree_ = 0;
  bool damped_ = false;
  double span_ = 0;
  Buffer<ShellHinge> hinges_{executor_};
  Buffer<ComplianceRow> rows_{executor_};
  Buffer<double> loads_{executor_};
  Buffer<double> solution_{executor_};
  Buffer<double> earlier_{executor_};
  Buffer<double> start_energies_{executor_};
};

}  // namespace stiction
