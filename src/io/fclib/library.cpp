#include "io/fclib/library.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <string_view>

#include "base/errors.hpp"

#ifdef STICTION_FCLIB
extern "C" {
#include <fclib.h>
}
#endif

namespace stiction::fclib {

#ifdef STICTION_FCLIB
namespace {

using linalg::Triplet;

void append(std::vector<double>& all, const double* values, int count, std::string_view name) {
  for (int i = 0; i < count; ++i) {
    if (!std::isfinite(values[i])) refuse("{}[{}] is {}. Give a finite number", name, i, values[i]);
    all.push_back(values[i]);
  }
}

// libfclib's header says that a triplet's row is in p, but its code and every file have it in i.
std::vector<Triplet> entries_of(const fclib_matrix& matrix, std::string_view name) {
  std::vector<Triplet> entries;
  const auto add = [&](int row, int column, double value) {
    if (row < 0 || row >= matrix.m || column < 0 || column >= matrix.n) {
      refuse("{} is {} by {}, but has an entry at ({}, {}). Count from zero", name, matrix.m,
             matrix.n, row, column);
    }
    if (!std::isfinite(value)) {
      refuse("{}({}, {}) is {}. Give a finite number", name, row, column, value);
    }
    entries.push_back({static_cast<std::uint32_t>(row), static_cast<std::uint32_t>(column), value});
  };
  for (int k = 0; k < matrix.nz; ++k) add(matrix.i[k], matrix.p[k], matrix.x[k]);
  if (matrix.nz >= 0) return entries;

  const bool by_rows = matrix.nz == -2;
  const int lines = by_rows ? matrix.m : matrix.n;
  if (matrix.p[0] != 0 || !std::is_sorted(matrix.p, matrix.p + lines + 1) ||
      matrix.p[lines] > matrix.nzmax) {
    refuse("{}/p does not rise from 0 to at most nzmax. Write the problem again", name);
  }
  for (int line = 0; line < lines; ++line) {
    for (int k = matrix.p[line]; k < matrix.p[line + 1]; ++k) {
      add(by_rows ? line : matrix.i[k], by_rows ? matrix.i[k] : line, matrix.x[k]);
    }
  }
  return entries;
}

void append_transposed(std::vector<Triplet>& all, const std::vector<Triplet>& entries,
                       std::uint32_t first_row) {
  for (const Triplet& entry : entries) {
    all.push_back({first_row + entry.column, entry.row, entry.value});
  }
}

MatrixProblem with_contacts(int dimension, int rows, const double* friction) {
  MatrixProblem problem{static_cast<std::uint32_t>(dimension)};
  append(problem.friction, friction, rows / dimension, "mu");
  for (std::size_t i = 0; i < problem.friction.size(); ++i) {
    if (friction[i] < 0) refuse("mu[{}] is {}. Give at least zero", i, friction[i]);
  }
  return problem;
}

MatrixProblem from_local(const fclib_local& local) {
  MatrixProblem problem = with_contacts(local.spacedim, local.W->m, local.mu);
  problem.matrix = entries_of(*local.W, "W");
  append(problem.offset, local.q, local.W->m, "q");
  if (local.V == nullptr) return problem;
  const std::uint32_t first = problem.rows();
  const std::vector<Triplet> coupling = entries_of(*local.V, "V");
  append_transposed(problem.matrix, coupling, first);
  for (const Triplet& entry : coupling) {
    problem.matrix.push_back({entry.row, first + entry.column, entry.value});
  }
  for (const Triplet& entry : entries_of(*local.R, "R")) {
    problem.matrix.push_back({first + entry.row, first + entry.column, entry.value});
  }
  append(problem.offset, local.s, local.R->m, "s");
  return problem;
}

MatrixProblem from_global(const fclib_global& global) {
  MatrixProblem problem = with_contacts(global.spacedim, global.H->n, global.mu);
  problem.matrix = entries_of(*global.M, "M");
  append(problem.force, global.f, global.M->m, "f");
  append_transposed(problem.jacobian, entries_of(*global.H, "H"), 0);
  append(problem.offset, global.w, global.H->n, "w");
  if (global.G == nullptr) return problem;
  append_transposed(problem.jacobian, entries_of(*global.G, "G"), problem.rows());
  append(problem.offset, global.b, global.G->n, "b");
  return problem;
}

/// The transpose of some rows of a matrix, as libfclib takes it.
class TransposedRows {
 public:
  TransposedRows(std::span<const Triplet> entries, std::size_t first, std::size_t end,
                 std::size_t columns) {
    for (const Triplet& entry : entries) {
      if (entry.row < first || entry.row >= end) continue;
      rows_.push_back(static_cast<int>(entry.column));
      columns_.push_back(static_cast<int>(entry.row - first));
      values_.push_back(entry.value);
    }
    matrix_.m = static_cast<int>(columns);
    matrix_.n = static_cast<int>(end - first);
    matrix_.nz = matrix_.nzmax = static_cast<int>(values_.size());
  }

  fclib_matrix* get() {
    matrix_.i = rows_.data();
    matrix_.p = columns_.data();
    matrix_.x = values_.data();
    return &matrix_;
  }

 private:
  std::vector<int> rows_;
  std::vector<int> columns_;
  std::vector<double> values_;
  fclib_matrix matrix_{};
};

}  // namespace

// What the library allocates is freed when the child process ends.
MatrixProblem read_with_library(const std::filesystem::path& file) {
  if (check_layout(file)) {
    if (const fclib_global* global = fclib_read_global(file.c_str())) return from_global(*global);
  } else if (const fclib_local* local = fclib_read_local(file.c_str())) {
    return from_local(*local);
  }
  refuse("libfclib cannot read it. Copy or write it again");
}

void write_with_library(const MatrixProblem& problem, const std::string& description,
                        const std::filesystem::path& file) {
  MatrixProblem copy = problem;  // The library takes nothing as const.
  std::string title = "stiction";
  std::string text = description;
  std::string no_text;
  fclib_info info{title.data(), text.data(), no_text.data()};
  const std::size_t freedoms = copy.force.size();
  const std::size_t contact_rows = copy.contact_rows();
  const bool equalities = copy.rows() > contact_rows;
  TransposedRows mass(copy.matrix, 0, freedoms, freedoms);
  TransposedRows contacts(copy.jacobian, 0, contact_rows, freedoms);
  TransposedRows joints(copy.jacobian, contact_rows, copy.rows(), freedoms);
  fclib_global global{mass.get(),
                      contacts.get(),
                      equalities ? joints.get() : nullptr,
                      copy.friction.data(),
                      copy.force.data(),
                      equalities ? &copy.offset[contact_rows] : nullptr,
                      copy.offset.data(),
                      static_cast<int>(copy.dimension),
                      &info};
  // The library would try to add to a file that exists.
  std::filesystem::remove(file);
  if (fclib_write_global(&global, file.c_str()) == 0) fail("libfclib could not write the file");
}

#else
namespace {

[[noreturn]] void refuse_without_library() {
  refuse(
      "this build cannot handle FCLIB files. Install libfclib-dev and libhdf5-dev, and build "
      "again with STICTION_FCLIB on");
}

}  // namespace

MatrixProblem read_with_library(const std::filesystem::path& /*file*/) { refuse_without_library(); }

void write_with_library(const MatrixProblem& /*problem*/, const std::string& /*description*/,
                        const std::filesystem::path& /*file*/) {
  refuse_without_library();
}
#endif

}  // namespace stiction::fclib
