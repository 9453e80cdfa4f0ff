#include "io/verify/frame_crossings.hpp"

#include <algorithm>

#include "collision/bvh.hpp"
#include "geometry/solid_mesh.hpp"
#include "io/verify/exact_side.hpp"

namespace stiction {
namespace {

struct BodyFace {
  std::uint32_t body = 0;
  std::uint32_t face = whole_surface;
};

double distance_to_face(const Vec3& point, const std::array<Vec3, 3>& face) {
  const Vec3 normal = normalized(cross(face[1] - face[0], face[2] - face[0]), {});
  bool over = true;
  double least = infinity;
  for (int i = 0; i < 3; ++i) {
    const Vec3 arm = point - face[i];
    const Vec3 edge = face[(i + 1) % 3] - face[i];
    const Vec3 way = normalized(edge, {});
    least = std::min(least, norm(arm - way * std::clamp(dot(arm, way), 0.0, norm(edge))));
    over = over && dot(cross(edge, arm), normal) > 0;
  }
  return over ? std::abs(dot(point - face[0], normal)) : least;
}

/// A bit for each corner of `a` that `b` has too.
unsigned common_corners(const IndexTriangle& a, const IndexTriangle& b) {
  unsigned common = 0;
  for (unsigned i = 0; i < 3; ++i) {
    if (a[i] == b[0] || a[i] == b[1] || a[i] == b[2]) common |= 1U << i;
  }
  return common;
}

Meeting faces_meet(const PlacedBody& a, const PlacedBody& b, const FacePair& faces) {
  unsigned of_a = 0;
  unsigned of_b = 0;
  if (a.tag.id == b.tag.id) {
    of_a = common_corners(a.triangles[faces[0]], b.triangles[faces[1]]);
    if ((of_a & (of_a - 1)) != 0) return Meeting::none;  // They share an edge.
    of_b = common_corners(b.triangles[faces[1]], a.triangles[faces[0]]);
  }
  const std::array<Vec3, 3> first = a.corners(faces[0]);
  const std::array<Vec3, 3> second = b.corners(faces[1]);
  return std::max(edges_meet_face(first, second, of_a), edges_meet_face(second, first, of_b));
}

class FrameSearch {
 public:
  FrameSearch(const Model& model, std::span<const PlacedBody> bodies)
      : model_(model), bodies_(bodies) {}

  FrameCrossings run() {
    search_faces();
    for (const auto& [pair, faces] : near_) {
      const auto meets = [&, &key = pair](const FacePair& one) {
        return faces_meet(bodies_[key[0]], bodies_[key[1]], one) != Meeting::none;
      };
      if (std::any_of(faces.begin(), faces.end(), meets)) settle(pair, faces);
    }
    for (std::uint32_t body = 0; body < bodies_.size(); ++body) {
      for (const RecordedPlane& plane : bodies_[body].planes) search_plane(body, plane);
    }
    return std::move(found_);
  }

 private:
  static void note(FrameCrossings& list, BodyFace a, BodyFace b) {
    if (b.body < a.body) std::swap(a, b);
    list[{a.body, b.body}].push_back({a.face, b.face});
  }

  void search_faces() {
    std::vector<BodyFace> items;
    std::vector<Aabb> boxes;
    for (std::uint32_t index = 0; index < bodies_.size(); ++index) {
      const PlacedBody& body = bodies_[index];
      if (body.radius > 0) {
        items.push_back({index});
        boxes.push_back(Aabb{body.vertices[0], body.vertices[0]}.grown(body.radius));
      }
      for (std::uint32_t face = 0; face < body.triangles.size(); ++face) {
        Aabb box;
        for (const Vec3& corner : body.corners(face)) box.include(corner);
        items.push_back({index, face});
        boxes.push_back(box.grown(body.rounding));
      }
    }
    Bvh tree;
    tree.build(boxes);
    for (std::uint32_t i = 0; i < items.size(); ++i) {
      if (!moves_freely(bodies_[items[i].body].type)) continue;
      tree.query(boxes[i], [&](std::uint32_t j) {
        if (j > i || !moves_freely(bodies_[items[j].body].type)) examine(items[i], items[j]);
      });
    }
  }

  [[nodiscard]] bool is_fastened(const BodyFace& item, const PlacedBody& other) const {
    const PlacedBody& body = bodies_[item.body];
    if (body.leaders.empty()) return false;
    const IndexTriangle& at = body.triangles[item.face];
    return std::any_of(at.begin(), at.end(),
                       [&](std::uint32_t vertex) { return body.is_fastened(vertex, other); });
  }

  void examine(const BodyFace& p, const BodyFace& q) {
    const PlacedBody& a = bodies_[p.body];
    const PlacedBody& b = bodies_[q.body];
    if (!must_not_cross(model_, a, b)) return;
    if (p.body == q.body) {
      if (faces_meet(a, a, {p.face, q.face}) == Meeting::pierces) note(near_, p, q);
    } else if (is_fastened(p, b) || is_fastened(q, a)) {
      return;
    } else if (a.radius > 0 || b.radius > 0) {
      const double distance = a.radius == 0   ? distance_to_face(b.vertices[0], a.corners(p.face))
                              : b.radius == 0 ? distance_to_face(a.vertices[0], b.corners(q.face))
                                              : norm(a.vertices[0] - b.vertices[0]);
      if (distance < a.radius + b.radius - a.rounding - b.rounding) note(found_, p, q);
    } else {
      note(near_, p, q);
    }
  }

  [[nodiscard]] PlacedBody shrunk(std::uint32_t index, double depth) {
    PlacedBody body = bodies_[index];
    if (!body.solid) return body;
    std::vector<Vec3>& moves = inward_[index];
    if (moves.empty()) moves = inward_moves(body.vertices, body.triangles);
    for (std::size_t i = 0; i < moves.size(); ++i) body.vertices[i] += moves[i] * depth;
    return body;
  }

  /// Surfaces that meet only touch if a move as small as rounding parts them: shrinking the solids,
  /// or shifting one of two sheets some way. Single faces cannot tell, where edges meet exactly.
  void settle(const std::array<std::uint32_t, 2>& pair, std::span<const FacePair> near) {
    const double depth = bodies_[pair[0]].rounding + bodies_[pair[1]].rounding;
    const PlacedBody a = shrunk(pair[0], depth);
    PlacedBody b = shrunk(pair[1], depth);
    const bool sheets = !a.solid && !b.solid && pair[0] != pair[1];
    std::vector<FacePair> crossed;
    for (int attempt = 0; attempt < (sheets ? 6 : 1); ++attempt) {
      Vec3 shift;
      for (int i = 0; i < 3; ++i) shift[(attempt + i) % 3] = std::array{1.0, 0.31, 0.17}[i];
      for (std::size_t i = 0; sheets && i < b.vertices.size(); ++i) {
        b.vertices[i] = bodies_[pair[1]].vertices[i] + shift * (attempt < 3 ? depth : -depth) / 2;
      }
      const std::size_t before = crossed.size();
      std::copy_if(
          near.begin(), near.end(), std::back_inserter(crossed),
          [&](const FacePair& faces) { return faces_meet(a, b, faces) == Meeting::pierces; });
      if (crossed.size() == before) return;
    }
    // Where a row of vertices lies in the other sheet, the faces on both sides of it cross.
    std::sort(crossed.begin(), crossed.end());
    crossed.erase(std::unique(crossed.begin(), crossed.end()), crossed.end());
    std::vector<FacePair>& all = found_[pair];
    all.insert(all.end(), crossed.begin(), crossed.end());
  }

  void search_plane(std::uint32_t owner, const RecordedPlane& plane) {
    for (std::uint32_t index = 0; index < bodies_.size(); ++index) {
      const PlacedBody& body = bodies_[index];
      if (index == owner || !must_not_cross(model_, body, bodies_[owner])) continue;
      const double least = body.radius - body.rounding - bodies_[owner].rounding;
      const auto behind = [&](std::uint32_t vertex) {
        return dot(body.vertices[vertex] - plane.point, plane.normal) < least &&
               !body.is_fastened(vertex, bodies_[owner]);
      };
      if (body.radius > 0 && behind(0)) note(found_, {index}, {owner});
      for (std::uint32_t face = 0; face < body.triangles.size(); ++face) {
        const IndexTriangle& at = body.triangles[face];
        if (std::any_of(at.begin(), at.end(), behind)) note(found_, {index, face}, {owner});
      }
    }
  }

  const Model& model_;
  std::span<const PlacedBody> bodies_;
  FrameCrossings near_;
  FrameCrossings found_;
  std::map<std::uint32_t, std::vector<Vec3>> inward_;
};

}  // namespace

FrameCrossings find_crossings(const Model& model, std::span<const PlacedBody> bodies) {
  return FrameSearch(model, bodies).run();
}

}  // namespace stiction
