#include "io/recording/deformed.hpp"

#include <algorithm>

#include "base/errors.hpp"

namespace stiction {
namespace {

/// For each of `count` vertices, the mean of value(cell) over the cells round it.
template <class Cells, class Value>
std::vector<float> vertex_means(const Cells& cells, std::size_t count, const Value& value) {
  std::vector<float> sums(count);
  std::vector<float> counts(count);
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    for (const std::uint32_t corner : cells[cell]) {
      sums[corner] += value(cell);
      ++counts[corner];
    }
  }
  for (std::size_t i = 0; i < count; ++i) sums[i] /= std::max(counts[i], 1.0F);
  return sums;
}

std::vector<float> at_surface(const RecordedShape& shape, const std::vector<float>& at_vertices) {
  std::vector<float> values;
  for (std::size_t i = 0; i < shape.tie_corners.size(); ++i) {
    // Values are not extrapolated, as positions are: they would overshoot.
    double sum = 0;
    double weights = 0;
    for (std::size_t corner = 0; corner < 4; ++corner) {
      const double weight = std::max(shape.tie_weights[i][corner], 0.0);
      sum += weight * at_vertices[shape.tie_corners[i][corner]];
      weights += weight;
    }
    values.push_back(weights > 0 ? static_cast<float>(sum / weights) : 0);
  }
  return values;
}

}  // namespace

bool has_deforming_body(const RecordingHeader& header) {
  return std::any_of(header.shapes.begin(), header.shapes.end(),
                     [](const RecordedShape& shape) { return shape.deforms(); });
}

void require_deforming_body(const RecordingHeader& header, std::string_view what) {
  if (has_deforming_body(header)) return;
  refuse("{} is for soft bodies and cloth, and this recording has none.", what);
}

std::vector<Vec3> surface_points(const RecordedShape& shape, const DeformedBody& body) {
  std::vector<Vec3> points(shape.tie_corners.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i] = weighted_point(shape.tie_weights[i], shape.tie_corners[i], body.positions);
  }
  return points;
}

std::vector<float> surface_values(const RecordedShape& shape, const DeformedBody& body,
                                  Colouring colouring) {
  if (colouring == Colouring::speed) {
    std::vector<float> speeds;
    for (const auto& velocity : body.velocities) {
      speeds.push_back(static_cast<float>(norm(widened(velocity))));
    }
    return at_surface(shape, speeds);
  }
  const auto measure = [&](std::size_t cell) {
    return colouring == Colouring::stress ? body.measures[cell].stress : body.measures[cell].strain;
  };
  const std::vector<IndexTriangle>& faces = shape.mesh.triangles;
  if (shape.tetrahedra.empty()) return vertex_means(faces, body.positions.size(), measure);
  const std::vector<float> rough =
      at_surface(shape, vertex_means(shape.tetrahedra, body.positions.size(), measure));
  // Neighbouring vertices of a grid take their means from different depths, which shows as stripes.
  return vertex_means(faces, rough.size(), [&](std::size_t face) {
    return (rough[faces[face][0]] + rough[faces[face][1]] + rough[faces[face][2]]) / 3;
  });
}

}  // namespace stiction
