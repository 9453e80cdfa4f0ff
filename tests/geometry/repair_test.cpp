#include "geometry/repair.hpp"

#include "geometry/mass.hpp"
#include "geometry/mesh_edges.hpp"
#include "geometry/solids.hpp"

namespace stiction {
namespace {

using namespace fixtures;

double solid_volume(const TriangleMesh& mesh, Holes holes = Holes::keep) {
  const Surface surface = repair_mesh(mesh, holes).surface;
  EXPECT_TRUE(surface.solid);
  EXPECT_TRUE(unmatched_sides(surface.mesh.triangles).empty());
  for (const IndexTriangle& triangle : surface.mesh.triangles) {
    EXPECT_GT(norm(vector_area(surface.mesh.vertices, triangle)), 0);
  }
  return mass_properties(surface.mesh).volume;
}

/// Separate triangles in any order and winding, some repeated, with a stray vertex.
TriangleMesh spoiled(const TriangleMesh& mesh, Random& random, double noise) {
  TriangleMesh soup{{{99, 99, 99}}, {{0, 0, 0}}};
  for (const IndexTriangle& triangle : mesh.triangles) {
    const auto base = static_cast<std::uint32_t>(soup.vertices.size());
    for (const std::uint32_t corner : triangle) {
      soup.vertices.push_back(mesh.vertices[corner] + random_vector(random) * noise);
    }
    do {
      const std::uint32_t swap = random.uniform() < 0.5 ? 1 : 0;
      const auto place = static_cast<std::ptrdiff_t>(random.uniform() * soup.triangles.size());
      soup.triangles.insert(soup.triangles.begin() + place,
                            {base, base + 1 + swap, base + 2 - swap});
    } while (noise == 0 && random.uniform() < 0.1);
  }
  return soup;
}

TEST(Repair, SpoiledSolidGetsItsVolumeBack) {
  Random random(1);
  for (int trial = 0; trial < 20; ++trial) {
    const TriangleMesh mesh = tessellate(Part{Capsule{0.5, 1}, random_pose(random)}, 12);
    const double noise = trial % 2 == 0 ? 0 : 1e-7;
    EXPECT_NEAR(solid_volume(spoiled(mesh, random, noise)), mass_properties(mesh).volume, 1e-5);
  }
}

TEST(Repair, SoundSolidNeedsNoNote) {
  const RepairedMesh repaired = repair_mesh(box_mesh({1, 2, 3}), Holes::cap);
  EXPECT_EQ(repaired.turned_triangles + repaired.repeated_triangles + repaired.capped_holes, 0U);
  EXPECT_EQ(repaired.surface.mesh.triangles.size(), 12U);
}

TEST(Repair, NestedShellsAlternateBetweenSolidAndCavity) {
  Random random(2);
  const TriangleMesh hollow = joined(box_mesh({2, 2, 2}), box_mesh({3, 3, 3}));
  EXPECT_NEAR(solid_volume(spoiled(hollow, random, 0)), 27 - 8, 1e-12);
  EXPECT_NEAR(solid_volume(joined(hollow, box_mesh({1, 1, 1}))), 27 - 8 + 1, 1e-12);
}

TEST(Repair, EachOfManyScatteredSolidsKeepsItsOwnCavity) {
  Random random(3);
  TriangleMesh mesh;
  for (int cell = 0; cell < 60; ++cell) {
    const std::array<int, 3> at{cell % 4, cell / 4 % 5, cell / 20};
    const Vec3 center = Vec3{4.0 * at[0], 4.0 * at[1], 4.0 * at[2]} + random_vector(random) * 0.5;
    mesh = joined(joined(mesh, box_mesh({2, 2, 2}, center)), box_mesh({1, 1, 1}, center));
  }
  EXPECT_NEAR(solid_volume(spoiled(mesh, random, 0)), 60 * 7, 1e-9);
}

TEST(BucketSort, GivesTheOrderOfAStableSort) {
  Random random(4);
  using Item = std::array<std::uint32_t, 3>;  // The last keeps the first order in sight.
  const auto less = [](const Item& a, const Item& b) {
    return std::tie(a[0], a[1]) < std::tie(b[0], b[1]);
  };
  for (const double buckets : {1.0, 5.0, 200.0, 1e9}) {
    std::vector<Item> items;
    for (std::uint32_t at = 0; at < 500; ++at) {
      items.push_back({static_cast<std::uint32_t>(random.uniform(7, 7 + buckets)),
                       static_cast<std::uint32_t>(random.uniform(0, 3)), at});
    }
    std::vector<Item> expected = items;
    std::stable_sort(expected.begin(), expected.end(), less);
    bucket_sort(
        items, [](const Item& item) { return item[0]; }, less);
    EXPECT_EQ(items, expected);
  }
}

TEST(Repair, SolidsThatTouchOrCrossAreAllSolid) {
  for (const Vec3& offset : {Vec3{1, 1, 1}, Vec3{1, 1, 0}, Vec3{1, 0, 0}, Vec3{0, 1, 0},
                             Vec3{0, 0, 1}, Vec3{0.5, 0.2, 0.1}, Vec3{5, 0, 0}}) {
    EXPECT_NEAR(solid_volume(joined(box_mesh({1, 1, 1}), box_mesh({1, 1, 1}, offset))), 2, 1e-12);
  }
  // Their common face is split along different diagonals.
  TriangleMesh turned = box_mesh({1, 1, 1});
  for (Vec3& v : turned.vertices) v = {v.x + 1, -v.z, v.y};
  EXPECT_NEAR(solid_volume(joined(box_mesh({1, 1, 1}), turned)), 2, 1e-12);
}

TEST(Repair, OneFaceDoubledAndOneMissing) {
  TriangleMesh mesh = box_mesh({1, 1, 1});
  mesh.triangles[7] = mesh.triangles[0];
  EXPECT_NEAR(solid_volume(mesh, Holes::cap), 1, 1e-12);
  const RepairedMesh repaired = repair_mesh(mesh, Holes::cap);
  EXPECT_EQ(repaired.repeated_triangles, 1U);
  EXPECT_EQ(repaired.capped_holes, 1U);
  EXPECT_EQ(repaired.open_edges.size(), 3U);
  EXPECT_EQ(repair_mesh(mesh, Holes::keep).surface.mesh.triangles.size(), 11U);
}

TEST(Repair, ScatteredHolesAreCapped) {
  Random random(3);
  for (int trial = 0; trial < 20; ++trial) {
    TriangleMesh mesh = tessellate(Part{Sphere{1}}, 24);
    const double volume = mass_properties(mesh).volume;
    std::erase_if(mesh.triangles, [&](const IndexTriangle&) { return random.uniform() < 0.04; });
    EXPECT_NEAR(solid_volume(mesh, Holes::cap), volume, 1e-3 * volume);
  }
}

TEST(Repair, CrackAtATJunctionIsClosedEvenWhereHolesAreKept) {
  TriangleMesh mesh = box_mesh({1, 1, 1});
  const auto [a, b, c] = mesh.triangles[0];
  mesh.vertices.push_back((mesh.vertices[a] + mesh.vertices[b]) * 0.5);
  mesh.triangles[0] = {a, 8, c};
  mesh.triangles.push_back({8, b, c});
  EXPECT_NEAR(solid_volume(mesh), 1, 1e-12);
}

TEST(Repair, CupsAndFlatSheetsStaySheets) {
  TriangleMesh cup = box_mesh({1, 1, 1});
  cup.triangles.resize(10);
  const RepairedMesh repaired = repair_mesh(cup, Holes::cap);
  EXPECT_FALSE(repaired.surface.solid);
  EXPECT_EQ(repaired.surface.mesh.triangles.size(), 10U);
  EXPECT_EQ(repaired.open_edges.size(), 4U);

  const TriangleMesh two_sided{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}, {0, 2, 1}}};
  EXPECT_FALSE(repair_mesh(two_sided, Holes::cap).surface.solid);
  EXPECT_EQ(repair_mesh(two_sided, Holes::cap).surface.mesh.triangles.size(), 1U);
}

}  // namespace
}  // namespace stiction
