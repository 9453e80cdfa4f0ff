// A convex piece against a sharp edge of a mesh.
#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "collision/convex_pair.hpp"
#include "collision/manifold.hpp"
#include "collision/mesh_contact.hpp"

namespace stiction {
namespace {

Convex segment(const Vec3& from, const Vec3& to) {
  const double half = norm(to - from) / 2;
  Convex edge{.kind = Convex::Kind::capsule, .center = (from + to) * 0.5, .reach = half};
  edge.axes.z = (to - from) * (0.5 / half);  // A capsule's other axes are never used.
  edge.half.z = half;
  return edge;
}

bool out_of_range(const Convex& piece, const Convex& edge, const Path& path) {
  const Vec3 away = piece.center - nearest_on_axis(edge, piece.center);
  const double distance = norm(away);
  if (distance == 0) {
    return false;
  }
  const Vec3 normal = away / distance;
  return distance - std::min(piece.reach, piece.extent(normal)) +
             std::min(0.0, dot(normal, path.travel)) >
         path.range;
}

}  // namespace

void collide_with_edge(const PairFrame& frame, const Convex& piece, const PolygonMesh& mesh,
                       const PolygonMesh::Polygon& polygon, std::uint32_t side) {
  const Convex edge = segment(mesh.corners[side], mesh.corners[polygon.next(side)]);
  const Path path = path_at(frame, piece);
  if (out_of_range(piece, edge, path)) {
    return;
  }
  // The faces take over exactly where the edge leaves off, so the touch must be as exact.
  const std::optional<Touch> touch = sweep(piece, edge, path, frame.slack / 4);
  if (!touch) {
    return;
  }
  const PolygonMesh::Side& fold = mesh.sides[side];
  const Vec3 front = fold.fold == PolygonMesh::Fold::valley ? -polygon.normal : polygon.normal;
  const std::array<Vec3, 2> faces{front, PolygonMesh::normal_beyond(fold, front)};
  const std::optional<Vec3> level = level_face(frame, piece, edge, *touch, path.travel, faces);
  Vec3 normal = level.value_or(touch->at.normal);

  // `rising` is the direction in which the surface climbs most from the place of the touch.
  const double along = dot(normal, edge.axes.z);
  const bool at_end = std::abs(along) > exact_fit;
  const std::uint32_t vertex = mesh.sides[along > 0 ? polygon.next(side) : side].vertex;
  const auto steeper_face = [&] {
    return dot(normal, fold.inward) > dot(normal, fold.wing) ? fold.inward : fold.wing;
  };
  const Vec3 rising = at_end ? mesh.steepest_spoke(vertex, normal) : steeper_face();
  const Vec3 outward = at_end ? mesh.vertices[vertex].outward : mesh.outward(polygon, fold);
  const bool outside = !mesh.solid || dot(normal, outward) > 0;
  if (outside && dot(normal, rising) <= exact_fit) {
    if (level) {
      add_level_contacts(frame, piece, edge, *touch, path.travel, *level);
    } else {
      add_manifold(frame, piece, edge, *touch);
    }
    return;
  }

  if (touch->start_distance < -frame.flush) {
    const Vec3 out = normalized(mesh.outward(polygon, fold), normal);
    frame.workspace->last_resort.push_back(
        frame.contact(out, touch->at.on_b, touch->at.on_b, touch->start_distance));
  }

  // A neighbour touches first, but this edge may take over. It gets the nearest normal that fits.
  const double loose = loose_fit(frame);
  if (!outside || piece.kind == Convex::Kind::sphere || std::abs(along) > loose) {
    return;
  }
  normal = normalized(normal - edge.axes.z * along);
  const double rise = dot(normal, steeper_face());
  if (rise <= loose) {
    normal = normalized(normal - steeper_face() * std::max(rise, 0.0));
    add_overlap(frame, piece, edge, normal, {}, std::min(0.0, touch->start_distance));
  }
}

}  // namespace stiction
