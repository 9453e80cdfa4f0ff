#pragma once

#include <array>
#include <cstdint>

#include "collision/pair_frame.hpp"
#include "collision/polygon_mesh.hpp"

namespace stiction {

/// A sharp edge of a mesh.
struct Ridge {
  Ridge() = default;
  Ridge(const PolygonMesh& of, const PolygonMesh::Polygon& polygon, std::uint32_t side)
      : start(of.corners[side]),
        line(of.corners[polygon.next(side)] - start),
        faces{of.sides[side].inward, of.sides[side].wing},
        outward(of.outward(polygon, of.sides[side])),
        mesh(&of),
        ends{of.sides[side].vertex, of.sides[polygon.next(side)].vertex},
        owned(of.sides[side].owns_edge) {}

  /// Takes a ridge of a to b's frame.
  [[nodiscard]] Ridge placed(const PairFrame& frame) const {
    Ridge moved = *this;
    moved.start = frame.place(start);
    for (Vec3* direction : {&moved.line, &moved.faces[0], &moved.faces[1], &moved.outward}) {
      *direction = frame.axes_a.transposed_times(*direction);
    }
    return moved;
  }

  [[nodiscard]] bool is_thin() const { return dot(faces[0], faces[1]) > 0.1; }

  Vec3 start;
  Vec3 line;                  ///< From the start to the end.
  std::array<Vec3, 2> faces;  ///< The unit direction into each face.
  Vec3 outward;
  const PolygonMesh* mesh = nullptr;
  std::array<std::uint32_t, 2> ends{};
  bool owned = false;
};

/// Adds the contact where two ridges cross. More than a slight overlap counts only if `cut`.
/// Returns how far they would have to move to clear each other, or infinity if they cannot.
double collide_ridges(const PairFrame& frame, const Ridge& a, const Ridge& b, double loose,
                      bool cut);

}  // namespace stiction
