#include "elasticity/volume_patches.hpp"

#include <algorithm>
#include <utility>

#include "elasticity/densities.hpp"
#include "exec/launch.hpp"
#include "linalg/lists.hpp"

namespace stiction {
namespace {

/// The energy of `swelling_of`, mostly with no decomposition. The sum s of the stretches is the
/// largest root of (s^2 - I1)^2 - 8 J s - 4 I2, and Newton's method nears it from above.
STICTION_INLINE double swelling_alone(MaterialModel model, const Columns<double>& f) {
  if (LawView{model}.of_invariants()) return swelling_of(model, f).energy;
  const Vec3 area = cross(f.y, f.z);
  const double i1 = norm_squared(f.x) + norm_squared(f.y) + norm_squared(f.z);
  const double i2 =
      norm_squared(area) + norm_squared(cross(f.z, f.x)) + norm_squared(cross(f.x, f.y));
  const double volume = dot(f.x, area);
  double sum = square_root(i1 + 2 * square_root(3 * i2));
  // A flat or inverted element may have a double root, which rounding blurs.
  const bool simple = volume > 1e-3 * i1 * sum;
  for (int iteration = 0; simple && iteration < 8; ++iteration) {
    const double pairs = sum * sum - i1;
    const double step =
        (pairs * pairs - 8 * volume * sum - 4 * i2) / (4 * sum * pairs - 8 * volume);
    sum -= step;
    if (step < 1e-9 * sum) return sum - 3;
  }
  return swelling_of(model, f).energy;
}

struct SwellTetrahedron {
  static constexpr std::size_t grain = 1024;
  Reads<PatchedTetrahedron> tetrahedra;
  Reads<Vec3> positions;
  Writes<double> gains;
  Writes<Vec3> slopes;

  STICTION_INLINE void operator()(std::size_t index) const {
    const PatchedTetrahedron& tet = tetrahedra[index];
    Columns<double> f;
    for (std::size_t edge = 0; edge < 3; ++edge) {
      f = f + Columns<double>::outer(positions[tet.nodes[edge + 1]] - positions[tet.nodes[0]],
                                     tet.gradients[edge]);
    }
    gains[index] = swelling_alone(tet.model, f) * tet.share;
    if (slopes.empty()) return;
    const Stressed<double> swelling = swelling_of(tet.model, f);
    Vec3 first;
    for (std::size_t edge = 0; edge < 3; ++edge) {
      const Vec3 slope = swelling.stress * tet.gradients[edge] * tet.share;
      slopes[4 * index + edge + 1] = slope;
      first -= slope;
    }
    slopes[4 * index] = first;
  }
};

struct SwellPatch {
  Reads<VolumePatch> patches;
  Reads<std::uint32_t> starts;
  Reads<std::uint32_t> members;
  Reads<double> gains;
  Writes<double> swellings;

  STICTION_INLINE void operator()(std::size_t index) const {
    double sum = 0;
    for (std::uint32_t at = starts[index]; at < starts[index + 1]; ++at) sum += gains[members[at]];
    swellings[index] = sum / patches[index].volume;
  }
};

struct ExtrapolatePast {
  Reads<double> before;
  Writes<double> past;

  STICTION_INLINE void operator()(std::size_t index) const {
    past[index] += (past[index] - before[index]) / 3;
  }
};

struct StressPatch {
  Reads<VolumePatch> patches;
  Reads<double> swellings;
  Reads<double> past;
  double span;
  Writes<double> tensions;
  Writes<double> weights;

  STICTION_INLINE double operator()(std::size_t index) const {
    const VolumePatch patch = patches[index];
    const Term<double> term = bulk_term(patch.model, patch.lambda, swellings[index]);
    const double drag = patch.damping > 0 ? patch.lambda * patch.damping / span : 0;
    const double change = swellings[index] - past[index];
    tensions[index] = term.slope + drag * change;
    weights[index] = square_root(larger(term.curvature + drag, 0.0) / patch.volume);
    return patch.volume * (term.value + 0.5 * drag * change * change);
  }
};

struct AverageTensions {
  static constexpr std::size_t grain = 4096;
  Reads<PatchedTetrahedron> tetrahedra;
  Reads<double> patch_tensions;
  Writes<double> tensions;

  STICTION_INLINE void operator()(std::size_t index) const {
    const PatchedTetrahedron& tet = tetrahedra[index];
    double sum = 0;
    for (std::uint32_t at = 0; at < tet.patch_count; ++at) sum += patch_tensions[tet.patches[at]];
    tensions[index] = sum / tet.patch_count;
  }
};

struct SumSlopes {
  Reads<std::uint32_t> entry_starts;
  Reads<std::uint32_t> corner_starts;
  Reads<std::uint32_t> corners;
  Reads<Vec3> slopes;
  Reads<double> weights;
  Writes<Vec3> entries;

  STICTION_INLINE void operator()(std::size_t patch) const {
    for (std::uint32_t entry = entry_starts[patch]; entry < entry_starts[patch + 1]; ++entry) {
      Vec3 sum;
      for (std::uint32_t at = corner_starts[entry]; at < corner_starts[entry + 1]; ++at) {
        sum += slopes[corners[at]];
      }
      entries[entry] = sum * weights[patch];
    }
  }
};

PatchLayout layout_of(const ElasticMesh& mesh, const LawView& law) {
  PatchLayout layout;
  layout.add(mesh, law, 0);
  return layout;
}

}  // namespace

// A thin body has too many vertices on its surface to give each a patch, and would still lock. So a
// tetrahedron joins only the patches of its inner corners, if it has any.
void PatchLayout::add(const ElasticMesh& mesh, const LawView& law, std::uint32_t first_node) {
  std::vector<bool> outside(mesh.rest.size());
  for (const auto& triangle : mesh.triangles) {
    for (const std::uint32_t corner : triangle) outside[corner] = true;
  }
  constexpr std::uint32_t none = ~std::uint32_t{0};
  std::vector<std::uint32_t> patch_of(mesh.rest.size(), none);
  for (std::size_t element = 0; element < mesh.tetrahedra.size(); ++element) {
    const auto& corners = mesh.tetrahedra[element];
    const auto [volume, g] = simplex_shape(mesh, corners);
    PatchedTetrahedron tet{.nodes = corners, .model = law.model, .gradients = {g[1], g[2], g[3]}};
    const bool shallow = std::all_of(corners.begin(), corners.end(),
                                     [&](std::uint32_t corner) { return outside[corner]; });
    for (const std::uint32_t corner : corners) {
      if (outside[corner] && !shallow) continue;
      if (patch_of[corner] == none) {
        patch_of[corner] = static_cast<std::uint32_t>(patches.size());
        patches.push_back({law.model, 0, law.patch_lambda, law.damping});
      }
      tet.patches[tet.patch_count++] = patch_of[corner];
    }
    tet.share = volume * mesh.relative_modulus(element) / tet.patch_count;
    for (std::uint32_t at = 0; at < tet.patch_count; ++at) {
      patches[tet.patches[at]].volume += tet.share;
    }
    for (std::uint32_t& node : tet.nodes) node += first_node;
    tetrahedra.push_back(tet);
  }
}

/// Each patch's tetrahedra and nodes, and the corners that lie at each of those nodes.
struct VolumePatches::Links {
  explicit Links(const PatchLayout& layout)
      : members(layout.patches.size(), [&](const auto& add) {
          for (std::uint32_t index = 0; index < layout.tetrahedra.size(); ++index) {
            const PatchedTetrahedron& tet = layout.tetrahedra[index];
            for (std::uint32_t at = 0; at < tet.patch_count; ++at) add(tet.patches[at], index);
          }
        }) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> by_node;
    for (std::size_t patch = 0; patch < layout.patches.size(); ++patch) {
      by_node.clear();
      for (const std::uint32_t index : members[patch]) {
        for (std::uint32_t corner = 0; corner < 4; ++corner) {
          by_node.emplace_back(layout.tetrahedra[index].nodes[corner], 4 * index + corner);
        }
      }
      std::sort(by_node.begin(), by_node.end());
      for (std::size_t at = 0; at < by_node.size(); ++at) {
        if (at == 0 || by_node[at].first != by_node[at - 1].first) {
          nodes.push_back(by_node[at].first);
          corner_starts.push_back(static_cast<std::uint32_t>(corners.size()));
        }
        corners.push_back(by_node[at].second);
      }
      node_starts.push_back(static_cast<std::uint32_t>(nodes.size()));
    }
    corner_starts.push_back(static_cast<std::uint32_t>(corners.size()));
  }

  linalg::Lists<std::uint32_t> members;
  std::vector<std::uint32_t> node_starts{0};
  std::vector<std::uint32_t> nodes;
  std::vector<std::uint32_t> corner_starts;
  std::vector<std::uint32_t> corners;
};

VolumePatches::VolumePatches(Executor& executor, const PatchLayout& layout)
    : VolumePatches(executor, layout, Links(layout)) {}

VolumePatches::VolumePatches(Executor& executor, const PatchLayout& layout, const Links& links)
    : executor_(executor),
      damped_(std::any_of(layout.patches.begin(), layout.patches.end(),
                          [](const VolumePatch& patch) { return patch.damping > 0; })),
      stiffness_(executor, links.node_starts, links.nodes) {
  tetrahedra_.upload(layout.tetrahedra);
  patches_.upload(layout.patches);
  member_starts_.upload(links.members.starts);
  members_.upload(links.members.items);
  corner_starts_.upload(links.corner_starts);
  corners_.upload(links.corners);
  gains_.resize(tetrahedra_.size());
  tensions_.resize(tetrahedra_.size());
  for (Buffer<double>* array : {&swellings_, &past_, &patch_tensions_, &weights_}) {
    array->assign_zeros(patches_.size());
  }
}

void VolumePatches::measure(Reads<Vec3> positions, Writes<double> swellings, Writes<Vec3> slopes) {
  launch(executor_, tetrahedra_.size(), SwellTetrahedron{tetrahedra_, positions, gains_, slopes});
  launch(executor_, patches_.size(),
         SwellPatch{patches_, member_starts_, members_, gains_, swellings});
}

void VolumePatches::begin_step(Reads<Vec3> now, Reads<Vec3> before, double span) {
  span_ = span;
  if (!damped_) return;
  measure(now, past_, {});
  if (before.empty()) return;
  measure(before, swellings_, {});
  launch(executor_, patches_.size(), ExtrapolatePast{swellings_, past_});
}

double VolumePatches::find_tensions() {
  const double energy =
      reduce(executor_, patches_.size(), 0.0,
             StressPatch{patches_, swellings_, past_, span_, patch_tensions_, weights_}, Sum{});
  launch(executor_, tetrahedra_.size(), AverageTensions{tetrahedra_, patch_tensions_, tensions_});
  return energy;
}

double VolumePatches::press(Reads<Vec3> positions) {
  measure(positions, swellings_, {});
  return find_tensions();
}

linalg::OuterProducts& VolumePatches::differentiate(Reads<Vec3> positions) {
  slopes_.resize(4 * tetrahedra_.size());
  measure(positions, swellings_, slopes_);
  find_tensions();
  launch(executor_, patches_.size(),
         SumSlopes{stiffness_.starts(), corner_starts_, corners_, slopes_, weights_,
                   stiffness_.entries()});
  return stiffness_;
}

HostPatches::HostPatches(const ElasticMesh& mesh, const LawView& law)
    : patches(executor, layout_of(mesh, law)) {}

}  // namespace stiction
