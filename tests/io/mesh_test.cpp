#include <algorithm>
#include <bit>

#include "geometry/mass.hpp"
#include "geometry/solids.hpp"
#include "io/mesh/read_mesh.hpp"
#include "io/scene/copy_list.hpp"

namespace stiction {
namespace {

using namespace fixtures;

// A pyramid of volume 4 on a concave base, an L of area 3, which a fan would not cover.
const std::string pyramid_vertices = "2 1 0\n1 1 0\n1 2 0\n0 2 0\n0 0 0\n2 0 0\n0.5 0.5 4\n";
const std::string pyramid_obj =
    "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 6 5 4 3 2 1\nv 0.5 0.5 4\n"
    "f 1 2 7\nf 2 3 7\nf 3 4 7\nf 4 5 7\nf 5 6 7\nf 6 1 7\n";
const std::string pyramid_ply =
    "ply\nformat ascii 1.0\ncomment x\nelement vertex 7\nproperty float x\nproperty float y\n"
    "property float z\nelement face 7\nproperty list uchar int vertex_index\nend_header\n" +
    pyramid_vertices + "6 5 4 3 2 1 0\n3 0 1 6\n3 1 2 6\n3 2 3 6\n3 3 4 6\n3 4 5 6\n3 5 0 6\n";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string utf16(const std::string& ascii) {
  std::string wide = "\xFF\xFE";
  for (const char letter : ascii) wide += {letter, '\0'};
  return wide;
}

template <class Value>
std::string binary(Value value, std::endian order = std::endian::little) {
  auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
  if (order != std::endian::native) std::reverse(bytes.begin(), bytes.end());
  return {bytes.begin(), bytes.end()};
}

std::string pyramid_stl(bool text) {
  const Triangles mesh = read_mesh(pyramid_obj, "a.obj");
  std::string bytes = text ? "solid a b\n" : "solid" + std::string(75, ' ') + binary(10U);
  for (const auto& face : mesh.faces) {
    bytes += text ? "facet normal nan 0 0\nouter loop\n" : std::string(12, '\0');
    for (const std::uint32_t corner : face) {
      bytes += text ? "\n vertex" : "";
      for (const double x : mesh.vertices[corner]) {
        bytes += text ? " " + std::to_string(x) : binary(static_cast<float>(x));
      }
    }
    bytes += text ? "\nendloop\nendfacet\n" : "  ";
  }
  return bytes + (text ? "endsolid a b" : "");
}

std::string pyramid_big_endian_ply() {
  const Triangles mesh = read_mesh(pyramid_obj, "a.obj");
  std::string bytes =
      "ply\r\nformat binary_big_endian 1.0\r\nelement face 10\r\n"
      "property list uint8 int16 vertex_indices\r\nelement vertex 7\r\nproperty uchar red\r\n"
      "property double z\r\nproperty double x\r\nproperty double y\r\nend_header\r\n";
  for (const auto& face : mesh.faces) {
    bytes += '\3';
    for (const auto corner : face) bytes += binary<std::int16_t>(corner, std::endian::big);
  }
  for (const Vector3& vertex : mesh.vertices) {
    bytes += '\n';
    for (const int axis : {2, 0, 1}) bytes += binary(vertex[axis], std::endian::big);
  }
  return bytes;
}

std::vector<std::pair<std::string, std::string>> spellings() {
  return {
      {"plain.obj", pyramid_obj},
      {"windows.OBJ", "\xEF\xBB\xBF" + replaced(pyramid_obj, "\n", " \r\n")},
      {"wide.obj", utf16(pyramid_obj)},
      {"latin.obj",
       "# gr\xF6\xDF"
       "e\r" +
           replaced(pyramid_obj, "\n", "\r")},
      {"comma.obj", replaced(pyramid_obj, "0.5", "+5,0E-1")},
      {"relative.obj", replaced(pyramid_obj, "f 6 5 4 3 2 1", "o a\nf -1 -2 -3 \\\n-4 -5 -6\no b")},
      {"textured.obj", "mtllib a.mtl\nvt 0 0\n" + replaced(pyramid_obj, " 7\n", " 7/1/1 # x\n")},
      {"text.stl", pyramid_stl(true)},
      {"wide.stl", utf16(pyramid_stl(true))},
      {"binary.stl", pyramid_stl(false)},
      {"uncounted.stl", pyramid_stl(false).replace(80, 4, binary(0U))},
      {"text.ply", pyramid_ply},
      {"wide.ply", utf16(pyramid_ply)},
      {"big.ply", pyramid_big_endian_ply()},
      {"own.ply", write_ply(read_mesh(pyramid_obj, "a.obj"))}};
}

TEST(MeshFiles, EverySpellingGivesTheSameSolid) {
  for (const auto& [name, bytes] : spellings()) {
    const Triangles read = read_mesh(bytes, name);
    TriangleMesh mesh{{}, read.faces};
    for (const Vector3& vertex : read.vertices) mesh.vertices.push_back(to_vec3(vertex));
    EXPECT_NEAR(mass_properties(mesh).volume, 4, 1e-14) << name;
    double base = 0;
    for (const auto& [a, b, c] : mesh.triangles) {
      const std::vector<Vec3>& at = mesh.vertices;
      if (at[a].z + at[b].z + at[c].z == 0) base += norm(cross(at[b] - at[a], at[c] - at[a])) / 2;
    }
    EXPECT_EQ(base, 3) << name;
  }
}

TEST(MeshFiles, MistakesNameTheFileAndLine) {
  const std::vector<std::array<std::string, 3>> mistakes{
      {"a.obj", "", "a.obj: the file is empty"},
      {"a.obj", "v 0 0 0\n", "1 vertices and no faces"},
      {"a.obj", "v 0 0 0\nv 0 abc 0\n", "a.obj:2: \"abc\""},
      {"a.obj", "v 0 nan 0\n", "a.obj:1: \"nan\""},
      {"a.obj", pyramid_obj + "f 1 2 9\n", "a.obj:15: a face uses vertex 9"},
      {"a.obj", pyramid_obj + "f 0 1 2\n", "count from 1"},
      {"a.obj", pyramid_obj + "f 1 2 -8\n", "no vertex -8"},
      {"a.obj", "<html>\n", "not an OBJ statement"},
      {"a.obj", pyramid_stl(false), "not a text file"},
      {"a.stl", pyramid_stl(false).substr(0, 400), "promises 10 triangles, but the file holds 6"},
      {"a.stl", replaced(pyramid_stl(true), "endsolid a b", ""), "cut off"},
      {"a.ply", replaced(pyramid_ply, "face 7", "face 4000000000"), "the file ends here"},
      {"a.ply", replaced(pyramid_ply, "face 7", "face 6"), "more data than the header"},
      {"a.ply", replaced(pyramid_ply, "3 5 0 6", "3 5 0 7"), "a.ply:24: \"face\" 7 of 7"},
      {"a.fbx", "Kaydara", "not supported by this version"}};
  for (const auto& mistake : mistakes) {
    EXPECT_TRUE(refuses([&] { return read_mesh(mistake[1], mistake[0]); }, mistake[2]));
  }
}

TEST(MeshFiles, DamagedBytesAreRefusedOrGiveAValidMesh) {
  Random random(1);
  for (const auto& [name, sound] : spellings()) {
    for (int trial = 0; trial < 200; ++trial) {
      std::string bytes = sound;
      const auto at = static_cast<std::size_t>(random.uniform() * bytes.size());
      bytes[at] = static_cast<char>(static_cast<int>(random.uniform(0, 256)));
      if (trial % 4 == 0) bytes.resize(at);
      try {
        const Triangles mesh = read_mesh(bytes, name);
        for (const auto& face : mesh.faces) {
          for (const auto corner : face) ASSERT_TRUE(is_finite(to_vec3(mesh.vertices.at(corner))));
        }
      } catch (const Error& error) {
        EXPECT_TRUE(std::string(error.what()).starts_with(name)) << error.what();
      }
    }
  }
}

TEST(CopyLists, EveryDialectGivesTheSameList) {
  const std::string plain = "x,y,z,radius\n1.5,2,-3,0.25\n4,5,6,0.5\n";
  for (const std::string& bytes :
       std::vector<std::string>{plain, utf16(replaced(plain, ",", "\t")),
                                "\xEF\xBB\xBF" + replaced(plain, "\n", "\r\n\r\n"),
                                "sep=;\n" + replaced(replaced(plain, ",", ";"), ".", ","),
                                "# " + replaced(plain, ",", "  "),
                                "Grains, run 4\n\nNote,Radius,Z, Y "
                                ",\"X\"\n\"a,\n\"\"b\",.25,-3,2,\"1,5\"\n,,,,\n,.5,6,5,4,",
                                "x (mm),y [cm],z (m),radius\n1500,200,\xE2\x88\x92"
                                "3,0.25\n4e3,500,6,0.5"}) {
    const CopyList list = read_copy_list(bytes, "a.csv");
    EXPECT_EQ(list.positions, (std::vector<Vector3>{{1.5, 2, -3}, {4, 5, 6}})) << bytes;
    EXPECT_EQ(list.radii, (std::vector<double>{0.25, 0.5})) << bytes;
  }
}

TEST(CopyLists, DoubtIsRefused) {
  const std::vector<std::array<std::string, 2>> mistakes{
      {"1,2,3\n", "Start the file with the line x,y,z"},
      {"x,y,z\n", "no rows"},
      {"id,x,y,z\na,1,2,3\nTotal,1,2,3\n", "a.csv:3: this row sums"},
      {"x,y,z\n1,2,3\n1,2\n", "a.csv:3: z is empty"},
      {"x,y,z\n1,5,2,5,3,5\n", "semicolons"},
      {"x,y,z\n\"1,234\",0.5,0\n", "thousands separator"},
      {"x;y;z\n1.234;0,5;0\n", "thousands separator"},
      {"x,y,z\n1,2,\"3\n4,5,6\n", "a.csv:2: a quote"},
      {"x,y,z,X\n1,2,3,4\n", "two columns"},
      {"x,y,z,diameter\n1,2,3,4\n", "would be ignored"},
      {"x (in),y,z\n1,2,3\n", "unknown unit"},
      {"x,y,z,radius\n1,2,3,0\n", "above zero"}};
  for (const auto& mistake : mistakes) {
    EXPECT_TRUE(refuses([&] { return read_copy_list(mistake[0], "a.csv"); }, mistake[1]));
  }
}

}  // namespace
}  // namespace stiction
