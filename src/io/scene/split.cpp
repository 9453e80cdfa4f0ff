#include "io/scene/split.hpp"

#include <fnmatch.h>

#include <map>

#include "io/mesh/formats.hpp"
#include "io/text/text.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

struct NamedFaces {
  std::string name;
  std::vector<std::size_t> faces;
};

/// A group may be taken up again later in the file. Objects of one name are separate ones.
std::vector<NamedFaces> gather(std::vector<FaceRun> runs, std::size_t face_count, bool merge) {
  runs.insert(runs.begin(), FaceRun{});
  std::vector<NamedFaces> parts;
  std::map<std::string, std::size_t> places;
  std::map<std::string, std::size_t> repeats;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    const std::size_t end = run + 1 < runs.size() ? runs[run + 1].first_face : face_count;
    if (runs[run].first_face == end) continue;
    const std::string stem = runs[run].name.empty() ? "unnamed" : runs[run].name;
    std::string name = stem;
    while (!merge && places.contains(name)) name = fmt::format("{}_{}", stem, ++repeats[stem] + 1);
    const auto [place, fresh] = places.try_emplace(name, parts.size());
    if (fresh) parts.push_back({name, {}});
    for (std::size_t face = runs[run].first_face; face < end; ++face)
      parts[place->second].faces.push_back(face);
  }
  return parts;
}

/// With only the vertices that those faces use.
Polygons part_of(const Polygons& whole, const std::vector<std::size_t>& faces) {
  Polygons part;
  std::map<std::uint32_t, std::uint32_t> numbers;
  for (const std::size_t face : faces) {
    for (std::size_t at = face == 0 ? 0 : whole.ends[face - 1]; at < whole.ends[face]; ++at) {
      const auto [number, fresh] = numbers.try_emplace(whole.corners[at], part.vertices.size());
      if (fresh) part.vertices.push_back(whole.vertices[whole.corners[at]]);
      part.corners.push_back(number->second);
    }
    part.end_face();
  }
  return part;
}

}  // namespace

BodyPieces split_body(const Item& item, const Body& whole, const SceneFiles& files) {
  const auto* mesh = std::get_if<shapes::Mesh>(&whole.shape);
  if (mesh == nullptr || !lower_case(mesh->file).ends_with(".obj"))
    item.refuse("`split` needs a `mesh` from an OBJ file, which names its objects.");
  const Polygons polygons = read_obj(files.read(mesh->file), mesh->file);
  std::vector<NamedFaces> parts = gather(polygons.object_runs, polygons.ends.size(), false);
  if (parts.size() < 2) parts = gather(polygons.group_runs, polygons.ends.size(), true);
  if (parts.size() < 2) {
    item.refuse(
        "{} holds only one object. Export each piece as an object or a group of its own, or remove "
        "`split`.",
        mesh->file);
  }
  BodyPieces pieces;
  for (const NamedFaces& part : parts) {
    pieces.objects.emplace(part.name, pieces.bodies.size());
    Body& body = pieces.bodies.emplace_back(whole);
    body.name = whole.name.empty() ? part.name : whole.name + "/" + part.name;
    auto& own = std::get<shapes::Mesh>(body.shape);
    own.file = fmt::format("{} (object {})", mesh->file, part.name);
    own.triangles =
        std::make_shared<Triangles>(triangulated(part_of(polygons, part.faces), own.file));
  }
  return pieces;
}

std::vector<Body*> pieces_named(const Item& item, const std::string& pattern, BodyPieces& pieces) {
  if (const auto exact = pieces.objects.find(pattern); exact != pieces.objects.end())
    return {&pieces.bodies[exact->second]};
  std::vector<Body*> found;
  for (const auto& [object, index] : pieces.objects) {
    if (fnmatch(pattern.c_str(), object.c_str(), 0) == 0) found.push_back(&pieces.bodies[index]);
  }
  if (found.empty()) {
    std::vector<std::string> names(pieces.bodies.size());
    for (const auto& [object, index] : pieces.objects) names[index] = object;
    item.refuse("no object is named {}. {}", quoted_text(pattern), suggest(pattern, names));
  }
  return found;
}

}  // namespace stiction
