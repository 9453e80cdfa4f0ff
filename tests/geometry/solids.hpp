// Meshes with known answers, for the tests of several layers.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "base/random.hpp"
#include "geometry/tessellate.hpp"
#include "stiction/error.hpp"
#include "stiction/scene.hpp"

namespace stiction::fixtures {

inline TriangleMesh box_mesh(const Vec3& size, const Vec3& center = {}) {
  return tessellate(Part{Box{size * 0.5}, {center, {}}});
}

inline TriangleMesh joined(const TriangleMesh& a, const TriangleMesh& b) {
  return tessellate(Shape{{{Surface{a}, {}}, {Surface{b}, {}}}});
}

inline shapes::Mesh as_scene_mesh(const TriangleMesh& mesh) {
  Triangles triangles{{}, mesh.triangles};
  for (const Vec3& vertex : mesh.vertices) triangles.vertices.push_back(to_array(vertex));
  return {std::make_shared<Triangles>(triangles), "part.obj"};
}

inline Vec3 random_vector(Random& random, double low = -1, double high = 1) {
  return {random.uniform(low, high), random.uniform(low, high), random.uniform(low, high)};
}

inline Pose random_pose(Random& random) {
  return {random_vector(random), from_rotation_vector(random_vector(random) * 3)};
}

inline double distance(const Mat3& a, const Mat3& b) {
  return norm(a.x - b.x) + norm(a.y - b.y) + norm(a.z - b.z);
}

/// Whether `work` refuses its input with a message that holds `words`.
template <class Work>
::testing::AssertionResult refuses(const Work& work, const std::string& words) {
  try {
    static_cast<void>(work());
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::bad_input &&
        std::string(error.what()).find(words) != std::string::npos) {
      return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << "expected " << words << " in: " << error.what();
  }
  return ::testing::AssertionFailure() << "accepted, but expected: " << words;
}

}  // namespace stiction::fixtures
