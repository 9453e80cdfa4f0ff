// Cloth as USD text: a mesh for each body, with its own faces and UVs, and its points in each
// frame.
#include <fmt/format.h>

#include <set>

#include "io/export/shot.hpp"
#include "io/wording.hpp"

namespace stiction {
namespace {

/// An identifier that is not yet `taken`.
std::string prim_name(std::string name, std::set<std::string>& taken) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  for (char& c : name) {
    if (!is_digit(c) && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z')) c = '_';
  }
  if (name.empty() || is_digit(name.front())) name.insert(0, "_");
  while (!taken.insert(name).second) name += '_';
  return name;
}

std::string topology(const ShotBody& body) {
  MeshLayout layout = body.mesh != nullptr ? body.mesh->layout : MeshLayout{};
  if (layout.sizes.empty()) {
    for (const IndexTriangle& face :
         body.mesh != nullptr ? body.mesh->faces : body.soft->triangles) {
      layout.corners.insert(layout.corners.end(), face.begin(), face.end());
      layout.sizes.push_back(3);
    }
  }
  const Vec3& scale = body.axes.scale;
  std::string text = fmt::format(
      "    uniform bool doubleSided = 1\n"
      "    uniform token subdivisionScheme = \"none\"\n"
      "    uniform token orientation = \"{}Handed\"\n"
      "    int[] faceVertexCounts = [{}]\n"
      "    int[] faceVertexIndices = [{}]\n",
      scale.x * scale.y * scale.z > 0 ? "right" : "left", fmt::join(layout.sizes, ", "),
      fmt::join(layout.corners, ", "));
  if (layout.corner_uvs.empty()) return text;
  std::vector<std::string> uvs;
  for (const auto& [u, v] : layout.uvs) uvs.push_back(fmt::format("({}, {})", u, v));
  return text + fmt::format(
                    "    texCoord2f[] primvars:st = [{}] (interpolation = \"faceVarying\")\n"
                    "    int[] primvars:st:indices = [{}]\n",
                    fmt::join(uvs, ", "), fmt::join(layout.corner_uvs, ", "));
}

std::string time_sample(std::size_t frame, std::span<const Vec3> points) {
  std::vector<std::string> items;
  for (const Vec3& point : points) {
    items.push_back(fmt::format("({})", fmt::join(narrowed(point), ", ")));
  }
  return fmt::format("        {}: [{}],\n", frame, fmt::join(items, ", "));
}

void write_mesh(const Shot& shot, const ShotBody& body, const std::string& name,
                StagedFile& staged) {
  staged.write(fmt::format("  def Mesh \"{}\"\n  {{\n{}    point3f[] points.timeSamples = {{\n",
                           name, topology(body)));
  std::string extents;
  for (std::size_t frame = 0; frame < shot.frame_count(); ++frame) {
    const std::vector<Vec3> points = shot.points(body, frame);
    staged.write(time_sample(frame, points));
    const Aabb box = bounds_of(points);
    extents += time_sample(frame, std::array{box.low, box.high});
  }
  staged.write("    }\n    float3[] extent.timeSamples = {\n" + extents + "    }\n  }\n");
}

}  // namespace

std::string export_usd(const ExportJob& job) {
  const Shot shot(job);
  StagedFile staged(job.file);
  staged.write(
      fmt::format("#usda 1.0\n(\n  defaultPrim = \"shot\"\n  upAxis = \"Z\"\n  metersPerUnit = 1\n"
                  "  startTimeCode = 0\n  endTimeCode = {0}\n  timeCodesPerSecond = {1}\n"
                  "  framesPerSecond = {1}\n)\n\ndef Xform \"shot\"\n{{\n",
                  shot.frame_count() - 1, shot.frame_rate()));
  std::set<std::string> taken;
  for (const ShotBody& body : shot.bodies()) {
    write_mesh(shot, body, prim_name(body.name, taken), staged);
  }
  staged.write("}\n");
  return job.publish(staged, fmt::format("{} in {}, at {:g} a second",
                                         counted(shot.bodies().size(), "mesh", "meshes"),
                                         counted(shot.frame_count(), "frame"), shot.frame_rate()));
}

}  // namespace stiction
