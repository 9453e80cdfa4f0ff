#include "elasticity/measures.hpp"

#include <optional>

#include "elasticity/volume_patches.hpp"
#include "exec/parallel.hpp"

namespace stiction {
namespace {

void put_deformation(const ElasticMesh& mesh, std::span<const std::uint32_t> corners,
                     std::span<const Vec3> positions, double* rows) {
  const SimplexShape shape = simplex_shape(mesh, corners);
  Mat3 columns;
  for (std::size_t corner = 1; corner < corners.size(); ++corner) {
    columns += outer(shape.gradients[corner], positions[corners[corner]] - positions[corners[0]]);
  }
  for (int row = 0; row < 9; ++row) rows[row * element_lanes] = columns[row / 3][row % 3];
}

}  // namespace

void measure_elements(const ElasticMesh& mesh, const Material& material,
                      std::span<const Vec3> positions, std::vector<ElementMeasures>& measures) {
  const bool cloth = mesh.tetrahedra.empty();
  Material continuum = material;
  if (cloth) continuum.model = MaterialModel::shell;
  continuum.damping = 0;
  const ElasticLaw law = element_law(continuum);
  std::optional<HostPatches> bulk;
  if (law.patch_lambda > 0) {
    bulk.emplace(mesh, law).positions.upload(positions);
    bulk->patches.press(bulk->positions);
  }
  const SimdTarget target = chosen_simd_target();
  measures.resize(cloth ? mesh.triangles.size() : mesh.tetrahedra.size());
  for_each_index(chunk_count(measures.size(), element_lanes), [&](std::size_t index) {
    const std::size_t first = index * element_lanes;
    const std::size_t count = std::min(element_lanes, measures.size() - first);
    MeasuredBlock block;
    for (std::size_t lane = 0; lane < count; ++lane) {
      using Corners = std::span<const std::uint32_t>;
      put_deformation(mesh,
                      cloth ? Corners(mesh.triangles[first + lane]) : mesh.tetrahedra[first + lane],
                      positions, &block.deformations[lane]);
      if (bulk) block.tensions[lane] = bulk->patches.tensions()[first + lane];
    }
    STICTION_FOR_TARGET(target, measure_block)(law, block);
    for (std::size_t lane = 0; lane < count; ++lane) {
      measures[first + lane] = {block.stresses[lane] * mesh.relative_modulus(first + lane),
                                block.strains[lane]};
    }
  });
}

}  // namespace stiction
