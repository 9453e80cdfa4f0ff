#include "io/robot/robot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "geometry/repair.hpp"
#include "io/limits.hpp"
#include "io/mesh/read_mesh.hpp"
#include "io/robot/formats.hpp"
#include "io/wording.hpp"
#include "model/spelling.hpp"

namespace stiction::robot {
namespace {

bool encloses_volume(const shapes::Mesh& mesh) {
  if (!mesh.triangles) return true;
  TriangleMesh given{{}, mesh.triangles->faces};
  for (const Vector3& vertex : mesh.triangles->vertices) given.vertices.push_back(to_vec3(vertex));
  return repair_mesh(std::move(given), Holes::cap).surface.solid;
}

}  // namespace

Item Link::item() const { return {origin, "link " + quoted_text(name)}; }

std::optional<std::size_t> Robot::find_drive(std::string_view name) const {
  for (std::size_t index = 0; index < drives.size(); ++index) {
    if (drives[index].joint.name == name) return index;
  }
  return std::nullopt;
}

std::size_t Robot::drive_named(const Item& item, const std::string& name) const {
  if (const std::optional<std::size_t> index = find_drive(name)) return *index;
  std::vector<std::string> known;
  for (const Drive& drive : drives) known.push_back(drive.joint.name);
  item.refuse("unknown joint {}. {}", quoted_text(name), suggest(name, known));
}

std::string Robot::unused_joint_name(const std::string& wanted) const {
  std::string name = wanted;
  const auto is_closure = [&](const Closure& closure) { return closure.joint.name == name; };
  for (int number = 2;
       find_drive(name) || std::any_of(closures.begin(), closures.end(), is_closure); ++number) {
    name = fmt::format("{}_{}", wanted, number);
  }
  return name;
}

std::size_t Robot::add_link(Link link, std::vector<Drive> joints) {
  for (std::size_t index = 0; index < joints.size(); ++index) {
    link.joint = drives.size();
    drives.push_back(std::move(joints[index]));
    if (index + 1 == joints.size()) break;
    links.push_back({fmt::format("{}#{}", link.name, index + 1), link.origin, link.parent,
                     link.offset, link.joint});
    link.parent = links.size() - 1;
    link.offset = {};
  }
  links.push_back(std::move(link));
  return links.size() - 1;
}

Assets::Found Assets::find(const Item& item, std::span<const std::string> candidates,
                           std::string_view advice) const {
  std::string first_refusal;
  for (const std::string& candidate : candidates) {
    Found found{.candidate = static_cast<std::size_t>(&candidate - candidates.data())};
    const std::optional<std::string> refusal = refusal_of([&] {
      found.path = files_.locate(candidate);
      found.bytes = files_.read(found.path);
    });
    if (!refusal) return found;
    if (first_refusal.empty()) first_refusal = *refusal;
  }
  item.refuse("{}{}{}", first_refusal, advice.empty() ? "" : " ", advice);
}

shapes::Mesh Assets::mesh(const Item& item, std::span<const std::string> candidates,
                          std::string_view advice, const Vec3& scale, bool convex) {
  auto known = meshes_.find(candidates.front());
  if (known == meshes_.end()) {
    const Found found = find(item, candidates, advice);
    shapes::Mesh mesh{.file = found.path};
    const auto read = [&](const std::string& path) {
      return path == found.path ? found.bytes : files_.read(path);
    };
    if (const auto refusal = refusal_of([&] { load_mesh(mesh, read); }))
      item.refuse("{}", *refusal);
    known = meshes_.emplace(candidates.front(), Loaded{mesh}).first;
  }
  Loaded& loaded = known->second;
  if (!convex && !loaded.solid) {
    loaded.solid = encloses_volume(loaded.mesh);
    if (!*loaded.solid)
      notes_.push_back(item.say("{} is not closed, so its hull stands in.", loaded.mesh.file));
  }
  shapes::Mesh mesh = loaded.mesh;
  if (scale != Vec3{1, 1, 1}) mesh.scale = to_array(scale);
  mesh.convex = convex || !loaded.solid.value_or(false);
  return mesh;
}

void check_link_count(const Element& link, std::size_t count) {
  if (count <= limits::robot_links) return;
  refuse("{}: a robot has at most {}. Split the file, or list its bodies in the scene.", link.place,
         counted(limits::robot_links, "link"));
}

std::string beside(const std::string& file, std::string name) {
  std::string from = file;
  for (std::string* path : {&from, &name}) std::replace(path->begin(), path->end(), '\\', '/');
  return (std::filesystem::path(from).parent_path() / name).string();
}

shapes::Part placed(shapes::Any shape, const Pose& pose) {
  return {std::move(shape), to_array(pose.position), to_array(pose.rotation)};
}

Drive weld_named(std::string name, std::string origin) {
  return {{.name = std::move(name), .type = JointType::weld, .origin = std::move(origin)}};
}

Drive gear(std::string name, std::string origin, const std::array<std::string, 2>& joints,
           double ratio, double offset) {
  Joint tendon{.name = std::move(name),
               .type = JointType::tendon,
               .limits = std::array{offset, offset},
               .terms = {{joints[0], 1}},
               .origin = std::move(origin)};
  if (ratio != 0) tendon.terms.push_back({joints[1], -ratio});
  return {tendon};
}

Robot read_robot(const Item& item, const Options& options, const SceneFiles& files) {
  Robot robot;
  Assets assets(files, robot.notes);
  const Assets::Found found = assets.find(item, {&options.file, 1}, "");
  Element root = parse_xml(found.bytes, found.path);
  const auto only_for = [&](bool given, std::string_view key, std::string_view format) {
    if (given) item.refuse("`{}` is only for {} files. Remove it.", key, format);
  };
  if (root.tag == "robot") {
    only_for(!options.keyframe.empty(), "keyframe", "MJCF");
    read_urdf(root, options, assets, robot);
  } else if (root.tag == "mujoco") {
    only_for(!options.packages.empty(), "packages", "URDF");
    only_for(options.servos.has_value(), "servos", "URDF");
    read_mjcf(root, options, assets, robot);
  } else {
    refuse("{}: a URDF file starts with <robot> and an MJCF file with <mujoco>, not with <{}>.",
           root.place, root.tag);
  }
  if (robot.links.empty()) refuse("{}: the file has no links.", root.place);
  robot.self_collide = options.self_collide.value_or(root.tag == "mujoco");
  if (const std::vector<std::string> unused = list_unused(root); !unused.empty())
    robot.notes.push_back(fmt::format("{}: ignored {}.", found.path, fmt::join(unused, "; ")));
  return robot;
}

}  // namespace stiction::robot
