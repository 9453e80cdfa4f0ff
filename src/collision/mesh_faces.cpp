// A convex piece against the faces of a mesh.
#include <algorithm>
#include <cmath>

#include "collision/convex_pair.hpp"
#include "collision/landing.hpp"
#include "collision/low_points.hpp"
#include "collision/mesh_contact.hpp"

namespace stiction {
namespace {

using Polygon = PolygonMesh::Polygon;

class PieceOnMesh {
 public:
  PieceOnMesh(const PairFrame& frame, const Convex& piece, const PolygonMesh& mesh)
      : frame_(frame), piece_(piece), mesh_(mesh), path_(path_at(frame, piece)) {}

  void collide() {
    const std::size_t first = frame_.points->size();
    const Polygon* buried_under = nullptr;
    double least_depth = infinity;
    query_near(mesh_.tree, piece_, path_, [&](std::uint32_t index) {
      const Polygon& polygon = mesh_.polygons[index];
      const double height = polygon.height(piece_.center);
      const Vec3 up = height < 0 ? -polygon.normal : polygon.normal;
      const double extent =
          piece_.kind == Convex::Kind::sphere ? piece_.rounding : piece_.extent(up);
      if (std::abs(height) - extent + std::min(0.0, dot(up, path_.travel)) > path_.range) {
        return;
      }
      if (height >= 0 || !mesh_.solid) {
        add_face(polygon, up);
      } else if (extent + height > frame_.flush && extent - height < least_depth &&
                 is_over(polygon, piece_.center)) {
        buried_under = &polygon;
        least_depth = extent - height;
      }
      for (std::uint32_t side = polygon.first; side < polygon.end(); ++side) {
        if (mesh_.sides[side].owns_edge && faces_edge(polygon, side, height)) {
          collide_with_edge(frame_, piece_, mesh_, polygon, side);
        }
      }
    });
    // The back of a thin wall also has the centre behind it, but then its front is overlapped too.
    if (buried_under != nullptr && frame_.least_gap_since(first) >= 0) {
      add_face(*buried_under, buried_under->normal);
    }
    frame_.use_last_resort(first, 0.5);
  }

 private:
  [[nodiscard]] bool is_over(const Polygon& polygon, const Vec3& point) const {
    for (std::uint32_t i = polygon.first; i < polygon.end(); ++i) {
      if (dot(mesh_.sides[i].inward, point - mesh_.corners[i]) < -frame_.slack) {
        return false;
      }
    }
    return true;
  }

  // False if the centre is inside the wedge of the edge's two faces.
  [[nodiscard]] bool faces_edge(const Polygon& polygon, std::uint32_t index, double height) const {
    const PolygonMesh::Side& side = mesh_.sides[index];
    const double out = side.fold == PolygonMesh::Fold::valley ? -1 : 1;
    return out * height >= 0 || out * dot(PolygonMesh::normal_beyond(side, polygon.normal),
                                          piece_.center - mesh_.corners[index]) >=
                                    0;
  }

  void add_face(const Polygon& polygon, const Vec3& up) {
    const double level = dot(up, mesh_.corners[polygon.first]);
    const double bottom = piece_.bottom(up);
    if (bottom - level + std::min(0.0, dot(up, path_.travel)) > path_.range) {
      return;
    }
    const double ceiling = std::max(bottom, level) + 2 * path_.range - frame_.margin;
    for_each_low_point(piece_, up, ceiling, [&](const Vec3& point, const Vec3& hub) {
      const double gap = dot(up, point) - level;
      const double end_gap = gap + dot(up, frame_.relative.at(point));
      const Vec3 foot_of_hub = piece_.kind == Convex::Kind::cylinder ? point : hub;
      const Vec3 travel = frame_.relative.at(hub);
      const auto time = lands_on(frame_, mesh_, polygon, up, foot_of_hub, travel, gap, end_gap);
      if (time && (piece_.kind == Convex::Kind::sphere ||
                   (!slides_past(polygon, up, point) &&
                    (gap >= -frame_.flush || overlaps(polygon, up, point, -gap))))) {
        add_landing(frame_, up, point, travel * *time, gap);
      }
    });
  }

  // Whether the piece is level with the face beyond a ridge, and so clears this one.
  [[nodiscard]] bool slides_past(const Polygon& polygon, const Vec3& up, const Vec3& point) const {
    for (std::uint32_t i = polygon.first; i < polygon.end(); ++i) {
      const PolygonMesh::Side& side = mesh_.sides[i];
      if (dot(up, side.wing) > -0.5) {
        continue;
      }
      const Vec3 beyond = PolygonMesh::normal_beyond(side, up);
      const double level = dot(beyond, mesh_.corners[i]);
      if (std::abs(dot(beyond, point) - level) <= frame_.flush &&
          piece_.bottom(beyond) >= level - frame_.flush && skims(frame_, beyond, path_.travel) &&
          dot(beyond - up, path_.travel) > 0) {
        return true;
      }
    }
    return false;
  }

  // A point under a face may only reach round the face's edge, or have a shorter way out there.
  [[nodiscard]] bool overlaps(const Polygon& polygon, const Vec3& up, const Vec3& point,
                              double depth) const {
    const Convex flat{.kind = Convex::Kind::polygon,
                      .center = polygon.center,
                      .reach = polygon.radius,
                      .corners = mesh_.corners_of(polygon)};
    const Separation found = separation(piece_, flat, {{}, frame_.slack});
    if (found.distance > frame_.slack) {
      return pierces(point, up, depth);
    }
    const double near = frame_.flush - 2 * found.distance;
    if (depth <= near || dot(found.normal, up) > 0.8) {
      return true;
    }
    if (found.distance < -frame_.flush) {
      frame_.workspace->last_resort.push_back(
          frame_.contact(up, found.on_b, found.on_b, found.distance));
    }
    for (std::uint32_t i = polygon.first; i < polygon.end(); ++i) {
      const PolygonMesh::Side& side = mesh_.sides[i];
      const Vec3 offset = found.on_b - mesh_.corners[i];
      const bool drops = side.fold == PolygonMesh::Fold::rim || dot(up, side.wing) < -0.1;
      if ((drops && dot(side.inward, offset) <= near) ||
          (mesh_.vertices[side.vertex].sharp_edges > 0 && norm(offset) <= near)) {
        return false;
      }
    }
    return pierces(point, up, depth);
  }

  // Whether the line from the piece's centre to the point goes through a face that is turned up,
  // and that the point is about as deep under.
  [[nodiscard]] bool pierces(const Vec3& point, const Vec3& up, double depth) const {
    bool found = false;
    const Aabb box{min(point, piece_.center), max(point, piece_.center)};
    mesh_.tree.query(box.grown(frame_.slack), [&](std::uint32_t index) {
      const Polygon& polygon = mesh_.polygons[index];
      const double cosine = dot(polygon.normal, up);
      const double above = polygon.height(piece_.center) * cosine;
      const double below = -polygon.height(point) * cosine;
      found =
          found || (std::abs(cosine) > 0.8 && above > 0 && 2 * below > depth &&
                    is_over(polygon, point + (piece_.center - point) * (below / (above + below))));
    });
    return found;
  }

  const PairFrame& frame_;
  const Convex& piece_;
  const PolygonMesh& mesh_;
  Path path_;
};

}  // namespace

void collide_with_mesh(const PairFrame& frame, const Convex& piece, const PolygonMesh& mesh) {
  PieceOnMesh(frame, piece, mesh).collide();
}

}  // namespace stiction
