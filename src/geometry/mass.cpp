#include "geometry/mass.hpp"

#include <numbers>

#include "geometry/polygon.hpp"
#include "geometry/tessellate.hpp"

namespace stiction {
namespace {

constexpr double pi = std::numbers::pi;

MassProperties centred(double volume, const Vec3& moments) {
  return {volume, {}, Mat3::diagonal(moments)};
}

struct PartMass {
  using Result = std::optional<MassProperties>;

  Result operator()(const Plane& /*plane*/) const { return std::nullopt; }

  Result operator()(const Sphere& sphere) const { return (*this)(Capsule{sphere.radius, 0}); }

  Result operator()(const Box& box) const {
    const Vec3 square = scaled(box.half_size, box.half_size);
    const double volume = 8 * box.half_size.x * box.half_size.y * box.half_size.z;
    return centred(
        volume, Vec3{square.y + square.z, square.z + square.x, square.x + square.y} * (volume / 3));
  }

  Result operator()(const Cylinder& cylinder) const {
    const double r = cylinder.radius;
    const double h = cylinder.half_length;
    const double volume = 2 * pi * r * r * h;
    const double across = r * r / 4 + h * h / 3;
    return centred(volume, Vec3{across, across, r * r / 2} * volume);
  }

  Result operator()(const Capsule& capsule) const {
    const double r = capsule.radius;
    const double h = capsule.half_length;
    const double caps = 4 * pi * r * r * r / 3;
    const double along = 0.4 * r * r;
    const double across = along + h * h + 0.75 * h * r;  // A cap's centre is 3 r / 8 from its base.
    MassProperties whole = centred(caps, Vec3{across, across, along} * caps);
    if (const Result shaft = (*this)(Cylinder{r, h})) {
      whole.volume += shaft->volume;
      whole.inertia += shaft->inertia;
    }
    return whole;
  }

  Result operator()(const ConvexHull& hull) const {
    return mass_properties(tessellate(Part{hull, {}}));
  }

  Result operator()(const Surface& surface) const {
    return surface.solid ? Result(mass_properties(surface.mesh)) : std::nullopt;
  }
};

}  // namespace

MassProperties mass_properties(const TriangleMesh& mesh) {
  // Sums over the tetrahedra from an apex to each triangle. A nearby apex keeps the digits of a
  // mesh that lies far from its origin.
  const Vec3 apex = bounds_of(mesh.vertices).center();
  double volume = 0;
  Vec3 first;
  Mat3 second;
  for (const IndexTriangle& triangle : mesh.triangles) {
    const Vec3 a = mesh.vertices[triangle[0]] - apex;
    const Vec3 b = mesh.vertices[triangle[1]] - apex;
    const Vec3 c = mesh.vertices[triangle[2]] - apex;
    const Vec3 sum = a + b + c;
    const double six_volumes = dot(a, cross(b, c));
    volume += six_volumes;
    first += sum * six_volumes;
    second += (outer(a, a) + outer(b, b) + outer(c, c) + outer(sum, sum)) * six_volumes;
  }
  const Vec3 center = first / (4 * volume);
  volume /= 6;
  return {volume, apex + center, inertia_of(second * (1.0 / 120) - outer(center, center) * volume)};
}

std::optional<MassProperties> mass_properties(const Shape& shape) {
  MassProperties whole;
  for (const Part& part : shape.parts) {
    const std::optional<MassProperties> own = std::visit(PartMass{}, part.geometry);
    if (!own) return std::nullopt;
    const Mat3 axes = to_mat3(part.pose.rotation);
    const Vec3 apart = part.pose * own->center - whole.center;
    const double share = own->volume / (whole.volume + own->volume);
    whole.inertia += axes * own->inertia * transposed(axes) +
                     inertia_of(outer(apart, apart)) * (whole.volume * share);
    whole.center += apart * share;
    whole.volume += own->volume;
  }
  return whole;
}

}  // namespace stiction
