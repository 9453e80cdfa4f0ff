// With K for the inverse compliance, v for the viscosity, t for the folds from rest and s for those
// at the start of the step, the energy is (t K t + v (t - s) K (t - s)) / 2. With the load
// u = t + v (t - s) that is (u K u + v s K s) / 2 (1 + v), so each evaluation needs one solve.
#include "elasticity/shell_moments.hpp"

#include <algorithm>
#include <cmath>

#include "base/random.hpp"
#include "elasticity/cloth_elements.hpp"
#include "exec/launch.hpp"
#include "linalg/lists.hpp"

namespace stiction {
namespace {

/// Relative, in the stiffness of any mode.
constexpr double bending_error = 1e-5;
/// Beyond this, the stiffest modes of the narrowest triangles come out too soft.
constexpr int highest_degree = 1000;

/// Of the scaled compliance, by inverse iteration.
double least_eigenvalue_of(const ElementList& list, std::span<const ShellHinge> hinges) {
  linalg::Cholesky<double> factors = factor_compliance(list);
  Random random(1);
  std::vector<Vec3> mode(hinges.size());
  for (Vec3& entry : mode) entry = {random.uniform(-1, 1), random.uniform(-1, 1), 1};
  double growth = 1;
  for (int iteration = 0; iteration < 20; ++iteration) {
    for (std::size_t at = 0; at < mode.size(); ++at) mode[at] *= 1 / (growth * hinges[at].scale);
    factors.solve(mode);
    for (std::size_t at = 0; at < mode.size(); ++at) mode[at] *= 1 / hinges[at].scale;
    growth = std::sqrt(linalg::inner(mode, mode));
  }
  constexpr double margin = 0.9;
  return margin / growth;
}

struct LoadHinge {
  Reads<ShellHinge> hinges;
  Reads<double> values;
  Reads<double> folds;
  Reads<double> past;
  double span;
  Writes<double> loads;

  STICTION_INLINE void operator()(std::size_t index) const {
    const ShellHinge hinge = hinges[index];
    const double fold = folds[hinge.element];
    const double at_rest =
        values[lane_entry(hinge.element, BendingElement::values, BendingElement::at_rest)];
    loads[index] =
        hinge.scale * (fold - at_rest + hinge.damping / span * (fold - past[hinge.element]));
  }
};

struct FirstIterate {
  Reads<double> loads;
  double step;
  Writes<double> earlier;
  Writes<double> solution;

  STICTION_INLINE void operator()(std::size_t index) const {
    earlier[index] = 0;
    solution[index] = step * loads[index];
  }
};

struct NextIterate {
  static constexpr std::size_t grain = 8192;
  Reads<ComplianceRow> rows;
  Reads<double> loads;
  Reads<double> x;
  double momentum;
  double step;
  Writes<double> earlier;  ///< Becomes the next.

  [[nodiscard]] STICTION_INLINE double times(const ComplianceRow& row) const {
    return (row.values[0] * x[row.columns[0]] + row.values[1] * x[row.columns[1]]) +
           (row.values[2] * x[row.columns[2]] + row.values[3] * x[row.columns[3]]);
  }
  STICTION_INLINE void operator()(std::size_t index) const {
    double residual = loads[index] - x[index] - times(rows[index]);
    for (std::uint32_t at = rows[index].more; at != 0; at = rows[at].more) {
      residual -= times(rows[at]);
    }
    earlier[index] = x[index] + momentum * (x[index] - earlier[index]) + step * residual;
  }
};

struct KeepStartEnergy {
  Reads<double> loads;
  Reads<double> solution;
  Writes<double> energies;

  STICTION_INLINE void operator()(std::size_t index) const {
    energies[index] = loads[index] * solution[index];
  }
};

struct ApplyMoment {
  Reads<ShellHinge> hinges;
  Reads<double> loads;
  Reads<double> solution;
  Reads<double> start_energies;
  double span;
  Writes<double> values;

  STICTION_INLINE double operator()(std::size_t index) const {
    const ShellHinge hinge = hinges[index];
    values[lane_entry(hinge.element, BendingElement::values, BendingElement::moment)] =
        hinge.scale * solution[index];
    const double viscosity = hinge.damping / span;
    return (loads[index] * solution[index] + viscosity * start_energies[index]) /
           (2 + 2 * viscosity);
  }
};

}  // namespace

void HingeLayout::add(const ElementList& list, std::span<const ElementBatch> batches,
                      std::size_t first_block, double damping) {
  const auto first = static_cast<std::uint32_t>(hinges.size());
  hinges.resize(first + list.size(), {0, 0, damping});
  const std::span<ShellHinge> own = std::span(hinges).subspan(first);
  for (const ElementBatch& batch : batches) {
    for (std::size_t slot = 0; slot < batch.elements.size(); ++slot) {
      own[batch.elements[slot]].element =
          static_cast<std::uint32_t>(first_block * element_lanes + batch.place_of(slot));
    }
    first_block += batch.blocks;
  }
  for (const auto& [a, b, value] : list.compliance) {
    if (a == b) own[a].scale += value;
  }
  for (ShellHinge& hinge : own) hinge.scale = 1 / std::sqrt(hinge.scale);
  for (const auto& [a, b, value] : list.compliance) {
    if (a != b) entries.push_back({first + a, first + b, value * own[a].scale * own[b].scale});
  }
  least_eigenvalue = std::min(least_eigenvalue, least_eigenvalue_of(list, own));
}

ShellMoments::ShellMoments(Executor& executor, const HingeLayout& layout) : executor_(executor) {
  const std::size_t count = layout.hinges.size();
  linalg::Lists<Coupling> entries(count, [&](const auto& add) {
    for (const Coupling& entry : layout.entries) {
      add(entry.a, entry);
      add(entry.b, Coupling{entry.b, entry.a, entry.value});
    }
  });
  std::vector<ComplianceRow> rows(count);
  double greatest = 1;  // Gershgorin's bound. It must not be too low, or K would not be positive.
  for (std::uint32_t hinge = 0; hinge < count; ++hinge) {
    damped_ = damped_ || layout.hinges[hinge].damping > 0;
    rows[hinge].columns.fill(hinge);
    std::size_t row = hinge;
    std::size_t filled = 0;
    double bound = 1;
    for (const Coupling& entry : entries[hinge]) {
      if (filled == 4) {
        row = rows[row].more = static_cast<std::uint32_t>(rows.size());
        rows.emplace_back();
        filled = 0;
      }
      rows[row].values[filled] = entry.value;
      rows[row].columns[filled++] = entry.b;
      bound += std::abs(entry.value);
    }
    greatest = std::max(greatest, bound);
  }
  // The error of degree n is 2 r^(n + 1) at most, where r follows from the root of the condition.
  const double root = std::sqrt(greatest / layout.least_eigenvalue);
  const double rate = (root - 1) / (root + 1);
  for (double error = 2 * rate; error > bending_error && degree_ < highest_degree; error *= rate) {
    ++degree_;
  }
  centre_ = (greatest + layout.least_eigenvalue) / 2;
  radius_ = (greatest - layout.least_eigenvalue) / 2;
  hinges_.upload(layout.hinges);
  rows_.upload(rows);
  for (Buffer<double>* array : {&loads_, &solution_, &earlier_, &start_energies_}) {
    array->assign_zeros(count);
  }
}

void ShellMoments::solve() {
  launch(executor_, hinges_.size(), FirstIterate{loads_, 1 / centre_, earlier_, solution_});
  double ratio = radius_ / centre_;
  for (int iteration = 0; iteration < degree_; ++iteration) {
    const double step = 2 / (2 * centre_ - radius_ * ratio);
    const double next_ratio = radius_ * step / 2;
    launch(executor_, hinges_.size(),
           NextIterate{rows_, loads_, solution_, ratio * next_ratio, step, earlier_});
    solution_.swap(earlier_);
    ratio = next_ratio;
  }
}

void ShellMoments::begin_step(Reads<double> values, Reads<double> past, double span) {
  span_ = span;
  if (!damped_) return;
  if (std::isinf(span)) {
    start_energies_.assign_zeros(hinges_.size());
    return;
  }
  launch(executor_, hinges_.size(), LoadHinge{hinges_, values, past, past, span, loads_});
  solve();
  launch(executor_, hinges_.size(), KeepStartEnergy{loads_, solution_, start_energies_});
}

void ShellMoments::bend(Reads<double> folds, Reads<double> past, Writes<double> values,
                        Writes<double> energy) {
  launch(executor_, hinges_.size(), LoadHinge{hinges_, values, folds, past, span_, loads_});
  solve();
  reduce_into(executor_, hinges_.size(), 0.0,
              ApplyMoment{hinges_, loads_, solution_, start_energies_, span_, values}, Sum{},
              energy);
}

}  // namespace stiction
