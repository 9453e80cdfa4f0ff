#include "elasticity/element_set.hpp"

#include <limits>

#include "elasticity/simplex.hpp"
#include "elasticity/upright.hpp"
#include "exec/launch.hpp"

namespace stiction {
namespace {

struct CopyNodes {
  static constexpr std::size_t grain = 8192;
  Reads<std::uint32_t> node_of_copy;
  Reads<Vec3> positions;
  Writes<Vec3> copies;

  STICTION_INLINE void operator()(std::size_t copy) const {
    copies[copy] = positions[node_of_copy[copy]];
  }
};

struct PassTension {
  static constexpr std::size_t grain = 8192;
  Reads<std::uint32_t> places;
  Reads<double> tensions;
  Writes<double> values;

  STICTION_INLINE void operator()(std::size_t index) const {
    values[lane_entry(places[index], SolidElement::values, SolidElement::tension)] =
        tensions[index];
  }
};

struct EnergyTerm {
  Reads<double> energies;
  STICTION_INLINE double operator()(std::size_t index) const { return energies[index]; }
};

struct UprightShare {
  Reads<std::array<std::uint32_t, 4>> tetrahedra;
  Reads<Vec3> from;
  Reads<Vec3> to;

  STICTION_INLINE double operator()(std::size_t index) const {
    const std::array<std::uint32_t, 4> c = tetrahedra[index];
    const Vec3 start = from[c[0]];
    const Vec3 end = to[c[0]];
    const std::array<Vec3, 3> edges{from[c[1]] - start, from[c[2]] - start, from[c[3]] - start};
    return upright_share(
        edges, {to[c[1]] - end - edges[0], to[c[2]] - end - edges[1], to[c[3]] - end - edges[2]});
  }
};

template <class Value>
void clear(Executor& executor, Writes<Value> values) {
  if (!values.empty()) executor.clear(values.data(), values.size() * sizeof(Value));
}

}  // namespace

ElementSet::ElementSet(Executor& executor, std::span<const ElasticPart> parts,
                       std::size_t node_count, SimdTarget target)
    : executor_(executor), hessian_(executor, target) {
  const ElementLayout layout(parts, node_count);
  energy_scale_ = layout.energy_scale;
  upload_laws(layout.laws);
  std::size_t batches = 0;
  for (const GroupLayout& group : layout.groups) {
    if (group.batches.empty()) continue;
    groups_.emplace_back(executor, group, target);
    batches += group.batches.size();
    if (group.kind != ElementKind::bending) continue;
    moments_.emplace(executor, layout.hinges);
    folds_.resize(group.blocks * element_lanes);
  }
  if (!layout.patched.empty()) patches_.emplace(executor, layout.patches);
  patched_.upload(layout.patched);
  energies_.assign_zeros(1 + batches);
  node_of_copy_.upload(layout.node_of_copy);
  copy_positions_.assign_zeros(node_of_copy_.size() + 1);
  copies_to_nodes_.set(layout.node_of_copy);
  guarded_.upload(layout.guarded);
  hessian_.set_pattern(layout.pattern, layout.block_of_spare.size());
  first_spare_ = layout.pattern.columns.size();
  spares_to_blocks_.set(layout.block_of_spare);
}

void ElementSet::upload_laws(std::span<const ElasticLaw> laws) {
  std::vector<SplinePiece> pieces;
  for (const ElasticLaw& law : laws) {
    if (law.pieces) pieces.insert(pieces.end(), law.pieces->begin(), law.pieces->end());
  }
  splines_.upload(pieces);
  std::vector<LawView> views(laws.begin(), laws.end());
  const SplinePiece* next = splines_.view().data();
  for (LawView& law : views) {
    for (auto* spline : {&law.spline, &law.area_spline, &law.volume_spline}) {
      *spline = {next, spline->size()};
      next += spline->size();
    }
    damped_ = damped_ || law.damping > 0;
  }
  laws_.upload(views);
}

ElementScene ElementSet::scene_at(Reads<Vec3> positions) {
  launch(executor_, node_of_copy_.size(), CopyNodes{node_of_copy_, positions, copy_positions_});
  return {laws_, span_, copy_positions_};
}

void ElementSet::pass_tensions() {
  if (!patches_) return;
  // Solids are the first group.
  launch(executor_, patched_.size(),
         PassTension{patched_, patches_->tensions(), groups_.front().values()});
}

void ElementSet::begin_step(Reads<Vec3> positions, double span) {
  span_ = span;
  if (patches_) patches_->begin_step(positions, {}, span);
  if (!damped_ && !moments_) return;
  const ElementScene scene = scene_at(positions);
  for (ElementGroup& group : groups_) {
    const bool bends = moments_ && group.kind() == ElementKind::bending;
    if (damped_ || bends) group.measure(scene, false, group.past());
    if (bends) moments_->begin_step(group.values(), group.past(), span);
  }
}

double ElementSet::stored_energy(Reads<Vec3> positions) {
  begin_step(positions, std::numeric_limits<double>::infinity());
  return evaluate(positions, {});
}

double ElementSet::evaluate(Reads<Vec3> positions, Writes<Vec3> gradient) {
  const ElementScene scene = scene_at(positions);
  copy_gradients_.assign_zeros(node_of_copy_.size());
  const double bulk_energy = patches_ ? patches_->press(positions) : 0;
  pass_tensions();
  std::size_t first = 1;
  for (ElementGroup& group : groups_) {
    if (moments_ && group.kind() == ElementKind::bending) {
      group.measure(scene, true, folds_);
      moments_->bend(folds_, group.past(), group.values(), energies_.view().part(0, 1));
    }
    group.evaluate(scene, copy_gradients_, energies_.view().part(first, group.batch_count()));
    first += group.batch_count();
  }
  if (!gradient.empty()) {
    clear(executor_, gradient.part(0, hessian_.rows()));
    copies_to_nodes_.add(copy_gradients_, gradient);
  }
  return bulk_energy + reduce(executor_, energies_.size(), 0.0, EnergyTerm{energies_}, Sum{});
}

linalg::BlockMatrix& ElementSet::differentiate(Reads<Vec3> positions) {
  const ElementScene scene = scene_at(positions);
  const Writes<Mat3> sums = hessian_.blocks();
  clear(executor_, sums);
  linalg::OuterProducts* const bulk = patches_ ? &patches_->differentiate(positions) : nullptr;
  pass_tensions();
  for (ElementGroup& group : groups_) group.assemble(scene, sums);
  spares_to_blocks_.add(sums.part(first_spare_, sums.size() - first_spare_),
                        sums.part(0, first_spare_));
  hessian_.balance_diagonal();
  if (bulk != nullptr) hessian_.include(*bulk);
  return hessian_;
}

double ElementSet::upright_fraction(Reads<Vec3> from, Reads<Vec3> to) {
  return reduce(executor_, guarded_.size(), 1.0, UprightShare{guarded_, from, to}, Least{});
}

}  // namespace stiction
