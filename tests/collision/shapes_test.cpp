#include "collision/shapes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "collision/pieces.hpp"
#include "collision/separation.hpp"
#include "geometry/convex_hull.hpp"
#include "geometry/polygon.hpp"

namespace stiction::test {
namespace {

using Outline = std::vector<std::array<double, 2>>;
constexpr double full_turn = 2 * std::numbers::pi;

void add_quad(TriangleMesh& mesh, const std::array<int, 4>& corners) {
  const auto at = [&](int i) { return static_cast<std::uint32_t>(corners[i]); };
  mesh.triangles.push_back({at(0), at(1), at(2)});
  mesh.triangles.push_back({at(0), at(2), at(3)});
}

// A shape as placed convex parts and single triangles.
struct Scraps {
  Scraps(const Shape& shape, const Pose& pose) {
    for (const Part& part : shape.parts) {
      if (const auto* surface = std::get_if<Surface>(&part.geometry)) {
        for (const auto& triangle : surface->mesh.triangles) {
          add_triangle(surface->mesh, triangle, pose * part.pose);
        }
      } else {
        owners.emplace_back(Shape{{Part{part.geometry, pose * part.pose}}});
        pieces.push_back(owners.back().pieces().convex[0]);
      }
    }
  }

  void add_triangle(const TriangleMesh& mesh, const IndexTriangle& triangle, const Pose& pose) {
    const auto& [p, q, r] = corners.emplace_back(std::array{pose * mesh.vertices[triangle[0]],
                                                            pose * mesh.vertices[triangle[1]],
                                                            pose * mesh.vertices[triangle[2]]});
    const Vec3 center = (p + q + r) / 3;
    pieces.push_back({.kind = Convex::Kind::polygon,
                      .center = center,
                      .reach = std::max({norm(p - center), norm(q - center), norm(r - center)}),
                      .corners = corners.back()});
  }

  std::vector<Collider> owners;
  std::deque<std::array<Vec3, 3>> corners;
  std::vector<Convex> pieces;
};

}  // namespace

Vec3 random_direction(Random& random) {
  const double z = random.uniform(-1, 1);
  const double angle = random.uniform(0, full_turn);
  return Vec3{std::cos(angle), std::sin(angle), 0} * std::sqrt(1 - z * z) + Vec3{0, 0, z};
}

Quat random_rotation(Random& random) {
  const Vec3 axis = random_direction(random);
  return from_rotation_vector(axis * random.uniform(0, full_turn));
}

Surface revolved(const Outline& outline, int sectors, bool solid) {
  Surface surface{{}, solid};
  const int count = static_cast<int>(outline.size());
  for (int i = 0; i < sectors; ++i) {
    const double angle = full_turn * i / sectors;
    const int here = i * count;
    const int next = (i + 1) % sectors * count;
    for (int j = 0; j < count; ++j) {
      const auto [radius, z] = outline[j];
      surface.mesh.vertices.push_back({radius * std::cos(angle), radius * std::sin(angle), z});
      if (solid || j + 1 < count) {
        add_quad(surface.mesh,
                 {here + j, next + j, next + (j + 1) % count, here + (j + 1) % count});
      }
    }
  }
  return surface;
}

Surface ring(double radius, double tube, int sectors, int sides) {
  Outline outline;
  for (int j = 0; j < sides; ++j) {
    const double angle = full_turn * j / sides;
    outline.push_back({radius + tube * std::cos(angle), tube * std::sin(angle)});
  }
  return revolved(outline, sectors, true);
}

Surface floor_sheet(double size, int cells) {
  Surface surface;
  Random random(7);
  const auto place = [&](int i) {
    const double shift = i > 0 && i < cells ? random.uniform(-0.2, 0.2) : 0;
    return size * ((i + shift) / cells - 0.5);
  };
  for (int i = 0; i <= cells; ++i) {
    for (int j = 0; j <= cells; ++j) {
      surface.mesh.vertices.push_back({place(i), place(j), 0});
      const int at = i * (cells + 1) + j;
      if (i < cells && j < cells) {
        add_quad(surface.mesh, {at, at + cells + 1, at + cells + 2, at + 1});
      }
    }
  }
  return surface;
}

Surface prism(const Outline& outline, double half_height) {
  Surface surface{{}, true};
  const int count = static_cast<int>(outline.size());
  std::vector<std::uint32_t> top;
  for (int i = 0; i < count; ++i) {
    surface.mesh.vertices.push_back({outline[i][0], outline[i][1], -half_height});
    surface.mesh.vertices.push_back({outline[i][0], outline[i][1], half_height});
    add_quad(surface.mesh, {2 * i, 2 * ((i + 1) % count), 2 * ((i + 1) % count) + 1, 2 * i + 1});
    top.push_back(2 * i + 1);
  }
  std::vector<IndexTriangle> cap;
  triangulate_polygon(surface.mesh.vertices, top, cap);
  for (const auto& [a, b, c] : cap) {
    surface.mesh.triangles.push_back({a, b, c});
    surface.mesh.triangles.push_back({c - 1, b - 1, a - 1});
  }
  return surface;
}

std::vector<NamedShape> every_shape(double size) {
  const double s = size;
  Random random(3);
  std::vector<Vec3> cloud;
  for (int i = 0; i < 40; ++i) {
    cloud.push_back(scaled(random_direction(random), {s, 0.7 * s, 0.5 * s}));
  }
  Outline cog;
  for (int i = 0; i < 20; ++i) {
    const double radius = i % 2 == 0 ? s : 0.7 * s;
    cog.push_back({radius * std::cos(full_turn * i / 20), radius * std::sin(full_turn * i / 20)});
  }
  const Outline ell{{-s / 2, -s / 2}, {s, -s / 2}, {s, 0}, {0, 0}, {0, s}, {-s / 2, s}};
  const Shape mallet{
      {Part{Capsule{0.2 * s, 0.6 * s}, {}},
       Part{Box{{0.5 * s, 0.2 * s, 0.2 * s}}, {{0, 0, 0.6 * s}, random_rotation(random)}},
       Part{Sphere{0.3 * s}, {{0, 0, -0.7 * s}, {}}}}};
  return {{"sphere", shape_of(Sphere{0.6 * s})},
          {"box", shape_of(Box{{0.8 * s, 0.5 * s, 0.3 * s}})},
          {"capsule", shape_of(Capsule{0.3 * s, 0.7 * s})},
          {"cylinder", shape_of(Cylinder{0.6 * s, 0.5 * s})},
          {"hull", shape_of(*convex_hull(cloud))},
          {"mallet", mallet},
          {"ell", shape_of(prism(ell, 0.3 * s))},
          {"cog", shape_of(prism(cog, 0.3 * s))},
          {"ring", shape_of(ring(0.7 * s, 0.3 * s, 9, 5))},
          {"funnel", shape_of(revolved({{0.2 * s, -s / 2}, {s, 0}, {1.3 * s, s / 2}}, 9, false))}};
}

double surface_distance(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b,
                        double limit) {
  const Scraps of_a(a, pose_a);
  const Scraps of_b(b, pose_b);
  for (const Convex& p : of_a.pieces) {
    for (const Convex& q : of_b.pieces) {
      if (norm(p.center - q.center) - p.reach - q.reach < limit) {
        limit = std::min(limit, separation(p, q, {{}, std::max(limit, 0.0)}).distance);
      }
    }
  }
  return limit;
}

std::vector<ContactPoint> contacts(const MovingShape& a, const MovingShape& b, double margin) {
  std::vector<ContactPoint> points;
  NarrowPhase().collide(a, b, margin, points);
  return points;
}

double least_gap(const std::vector<ContactPoint>& points) {
  double least = infinity;
  for (const ContactPoint& point : points) {
    least = std::min(least, point.gap);
  }
  return least;
}

double closing_time(const std::vector<ContactPoint>& points, const Twist& a, const Twist& b) {
  double first = infinity;
  for (const ContactPoint& point : points) {
    const double approach = -dot(point.normal, a.at(point.arm_a) - b.at(point.arm_b));
    if (approach > 0 && approach > point.gap) {
      first = std::min(first, point.gap / approach);
    }
  }
  return first;
}

}  // namespace stiction::test
