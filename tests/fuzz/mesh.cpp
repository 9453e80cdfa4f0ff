// Surfaces, tetrahedra and point caches in every format, and the repair of what was read.
#include "harness.hpp"
#include "io/mesh/point_cache.hpp"
#include "io/mesh/read_mesh.hpp"
#include "math/vec3.hpp"
#include "model/build.hpp"

namespace stiction::fuzz {
namespace {

template <class Cells>
void require_sound(const std::vector<Vector3>& vertices, const Cells& cells) {
  for (const Vector3& vertex : vertices) require(is_finite(to_vec3(vertex)), "vertices are finite");
  for (const auto& cell : cells) {
    for (const std::uint32_t corner : cell) require(corner < vertices.size(), "corners exist");
  }
}

void take_mesh(const Bundle& bundle, std::size_t choice) {
  shapes::Mesh mesh{.file = bundle.first};
  load_mesh(mesh, [&](const std::string& name) { return bundle.read(name); });
  if (mesh.tetrahedra) {
    require_sound(mesh.tetrahedra->vertices, mesh.tetrahedra->cells);
  } else {
    require_sound(mesh.triangles->vertices, mesh.triangles->faces);
  }
  // Building takes many times as long as reading.
  if (choice >= 4) return;
  Body body{.name = "mesh", .material = "stuff"};
  if (choice == 0) body.type = BodyType::fixed;
  if (choice == 1) mesh.convex = true;
  if (choice == 2) body.type = mesh.tetrahedra ? BodyType::soft : BodyType::cloth;
  if (body.type == BodyType::cloth) body.thickness = 1e-3;
  body.shape = mesh;
  Scene scene{.duration = 1, .bodies = {body}};
  scene.materials["stuff"].young = 1e6;
  static_cast<void>(build_world(scene));
}

}  // namespace

void take(std::string_view bytes) {
  const Bundle bundle(bytes);
  const auto read = [&](const std::string& name) { return bundle.read(name); };
  accepts([&] {
    if (!bundle.first.starts_with("cache")) return take_mesh(bundle, bytes.size() % 16);
    const PointCache cache = load_point_cache(bundle.first, read);
    for (const auto& sample : cache.samples) {
      require(sample.size() == cache.samples[0].size(), "samples are of one size");
    }
  });
}

}  // namespace stiction::fuzz
