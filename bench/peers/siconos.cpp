// Solves u = W r + q from zero. Standard input has the number of contacts, mu, q, the number of
// entries of W, and each entry's row, column and value. Prints the seconds, the iterations and r.
#include <FrictionContactProblem.h>
#include <Friction_cst.h>
#include <NonSmoothDrivers.h>
#include <NumericsMatrix.h>
#include <SolverOptions.h>
#include <SparseBlockMatrix.h>

#include "world.hpp"

namespace {

std::vector<double> next_numbers(int count) {
  std::vector<double> numbers(static_cast<std::size_t>(count));
  for (double& number : numbers) number = bench::next<double>();
  return numbers;
}

NumericsMatrix* next_matrix(int size, bool blocks) {
  const int entries = bench::next<int>();
  NumericsMatrix* const matrix = NM_create(NM_SPARSE, size, size);
  NM_triplet_alloc(matrix, entries);
  for (int entry = 0; entry < entries; ++entry) {
    const int row = bench::next<int>();
    const int column = bench::next<int>();
    NM_entry(matrix, row, column, bench::next<double>());
  }
  CSparseMatrix* const compressed = NM_csc(matrix);
  if (!blocks) return matrix;
  SparseBlockStructuredMatrix* const by_blocks = SBM_new();
  SBM_from_csparse(3, compressed, by_blocks);
  return NM_new_SBM(size, size, by_blocks);
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, int> solvers{{"gauss_seidel", SICONOS_FRICTION_3D_NSGS},
                                           {"admm", SICONOS_FRICTION_3D_ADMM},
                                           {"newton", SICONOS_FRICTION_3D_NSN_AC}};
  bench::Settings settings(argc, argv);
  SolverOptions* const options =
      solver_options_create(solvers.at(settings.take_word("solver").value_or("gauss_seidel")));
  settings.apply("tolerance", options->dparam[SICONOS_DPARAM_TOL]);
  settings.apply("iterations", options->iparam[SICONOS_IPARAM_MAX_ITER]);
  const bool blocks = settings.take_word("storage") == "blocks";
  settings.require_all_taken();

  const int contacts = bench::next<int>();
  std::vector<double> friction = next_numbers(contacts);
  std::vector<double> free = next_numbers(3 * contacts);
  FrictionContactProblem problem{3, contacts, next_matrix(3 * contacts, blocks), free.data(),
                                 friction.data()};
  std::vector<double> reactions(free.size());
  std::vector<double> velocities(free.size());

  const auto start = std::chrono::steady_clock::now();
  fc3d_driver(&problem, reactions.data(), velocities.data(), options);
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;

  std::printf("seconds %.9g %d\n", spent.count(), options->iparam[SICONOS_IPARAM_ITER_DONE]);
  for (const double reaction : reactions) std::printf("%.17g\n", reaction);
}
