#include "io/scene/recorded_copies.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "io/recording/reader.hpp"
#include "io/scene/copy_list.hpp"
#include "model/shape_library.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

/// Its positions are centres of mass.
CopyList extract(const std::string& file, const std::string& name, std::int64_t index) {
  RecordingReader reader(file);
  const RecordingHeader& header = reader.header();
  std::vector<std::string> names;
  for (const RecordedKind& kind : header.kinds) names.push_back(kind.name);
  const auto number =
      static_cast<std::size_t>(std::find(names.begin(), names.end(), name) - names.begin());
  if (number == names.size()) {
    refuse("{} has no body {}. Name one with `body`. {}", file, quoted_text(name),
           suggest(name, names));
  }
  const RecordedShape& shape = header.shapes[header.kinds[number].shape];
  if (shape.deforms()) refuse("{}: {} deforms, so it has no pose.", file, quoted_text(name));
  const RecordedFrame frame = reader.frame(index, {.motion = true});
  CopyList list;
  for (std::size_t body = 0; body < frame.bodies.size(); ++body) {
    if (frame.bodies[body].kind != number) continue;
    list.positions.push_back(to_array(frame.positions[body]));
    if (shape.radius > 0) list.radii.push_back(shape.radius * frame.scale(body));
    list.rotations.push_back(to_array(frame.orientations[body]));
    list.velocities.push_back(to_array(frame.velocities[body]));
    list.angular_velocities.push_back(to_array(frame.angular_velocities[body]));
  }
  if (list.positions.empty()) {
    refuse("{}: frame {} has no {}. Choose another `frame`.", file, frame.index, quoted_text(name));
  }
  return list;
}

/// In the shape's own frame. A shape that is wrong is refused when the scene is built.
Vec3 center_of(const Item& item, const Body& body) {
  if (body.center_of_mass) return to_vec3(*body.center_of_mass);
  Model scratch;
  try {
    const ShapeLibrary::Entry entry = ShapeLibrary(scratch).add(item, body.shape, body.type);
    return entry.mass ? entry.mass->center : Vec3{};
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

CopyList read_recorded_copies(const Item& item, const RecordedCopies& source, const Body& body,
                              const SceneFiles& files) {
  const std::string& name = source.body.empty() ? body.name : source.body;
  // A scene that travels takes this table with it, and not the whole recording.
  const std::string table = fmt::format("{} ({}, frame {})", source.recording, name, source.frame);
  const auto make = [&] { return write_copy_list(extract(source.recording, name, source.frame)); };
  CopyList list = read_copy_list(files.derive ? files.derive(table, make) : make(), table, true);
  list.file = source.recording;

  const Vec3 center = center_of(item, body);
  for (std::size_t i = 0; i < list.rotations.size(); ++i) {
    list.positions[i] = to_array(to_vec3(list.positions[i]) - to_quat(list.rotations[i]) * center);
  }
  const auto* sphere = std::get_if<shapes::Sphere>(&body.shape);
  if (sphere != nullptr && std::all_of(list.radii.begin(), list.radii.end(),
                                       [&](double radius) { return radius == sphere->radius; })) {
    list.radii.clear();
  }
  if (body.type == BodyType::fixed) list.velocities = list.angular_velocities = {};
  return list;
}

}  // namespace stiction
