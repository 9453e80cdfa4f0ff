#include "elasticity/measures.hpp"

#include <algorithm>
#include <cmath>

#include "elasticity/densities.hpp"
#include "exec/parallel.hpp"

namespace stiction {
namespace {

using Matrix = Columns<double>;

double von_mises(const Matrix& stress) {
  const Matrix shear = stress + Matrix::identity(-(stress.x.x + stress.y.y + stress.z.z) / 3);
  return std::sqrt(1.5 * (norm_squared(shear.x) + norm_squared(shear.y) + norm_squared(shear.z)));
}

ElementMeasures measure(const ElasticMesh& mesh, const ElasticLaw& law,
                        std::span<const std::uint32_t> corners, std::span<const Vec3> positions) {
  const SimplexShape shape = simplex_shape(mesh, corners);
  Matrix f;
  for (std::size_t corner = 1; corner < corners.size(); ++corner) {
    f = f +
        Matrix::outer(positions[corners[corner]] - positions[corners[0]], shape.gradients[corner]);
  }
  const Svd<double> svd = decompose(f);
  const Vec3 stretches{svd.sigma.x, svd.sigma.y, corners.size() == 4 ? svd.sigma.z : 1};
  const Vec3 fibre = f * law.fibre;
  const double length = safe_length(fibre);
  const Matrix kirchhoff =
      svd.u.scaled(scaled(in_stretches(law, stretches).stress, stretches)) * svd.u.transposed() +
      Matrix::outer(fibre, fibre) * (law.fibre_young * (length - 1) / length);
  constexpr double least_volume = 1e-3;
  const double volume = std::max(std::abs(stretches.x * stretches.y * stretches.z), least_volume);
  return {von_mises(kirchhoff) / volume, largest(abs(stretches - Vec3{1, 1, 1}))};
}

}  // namespace

void measure_elements(const ElasticMesh& mesh, const Material& material,
                      std::span<const Vec3> positions, std::vector<ElementMeasures>& measures) {
  const bool cloth = mesh.tetrahedra.empty();
  Material continuum = material;
  if (cloth) continuum.model = MaterialModel::shell;
  const ElasticLaw law = elastic_law(continuum);
  measures.resize(cloth ? mesh.triangles.size() : mesh.tetrahedra.size());
  for_each_index(measures.size(), [&](std::size_t index) {
    measures[index] = cloth ? measure(mesh, law, mesh.triangles[index], positions)
                            : measure(mesh, law, mesh.tetrahedra[index], positions);
  });
}

}  // namespace stiction
