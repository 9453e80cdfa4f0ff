#include "io/scene/read_scene.hpp"

#include <limits>
#include <numbers>

#include "io/mesh/point_cache.hpp"
#include "io/mesh/read_mesh.hpp"
#include "io/scene/copy_list.hpp"
#include "io/scene/fabrics.hpp"
#include "io/scene/field.hpp"
#include "io/scene/recorded_copies.hpp"
#include "io/scene/robot_keys.hpp"
#include "io/scene/series_file.hpp"
#include "io/scene/split.hpp"
#include "io/text/text.hpp"
#include "io/wording.hpp"
#include "model/build.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

template <class Value>
concept HasOrigin = requires(Value value) {
  value.origin;
};

class Reader {
 public:
  explicit Reader(const SceneFiles& files) : files_(files) {}

  template <class Value>
  void read(const Field& field, Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      value = static_cast<Value>(field.one_of(field.key, words<Value>));
    } else if constexpr (std::is_integral_v<Value>) {
      using Limits = std::numeric_limits<Value>;
      value = static_cast<Value>(field.whole_number(Limits::min(), Limits::max()));
    } else {
      read_keys(field, value);
    }
  }

  /// A robot's first body takes its place in the list, and the others go to the end, so that every
  /// item that the scene wrote keeps its index.
  void add_robots(Scene& scene) {
    for (auto& [index, entry, robot] : robots_) {
      const Item item(entry.origin, "bodies", index, entry.name);
      Scene parts = robot::place_robot(item, entry, std::move(robot), scene.gravity);
      scene.bodies[index] = parts.bodies.front();
      scene.bodies.insert(scene.bodies.end(), parts.bodies.begin() + 1, parts.bodies.end());
      scene.joints.insert(scene.joints.end(), parts.joints.begin(), parts.joints.end());
      scene.exclusions.insert(scene.exclusions.end(), parts.exclusions.begin(),
                              parts.exclusions.end());
      scene.materials.merge(parts.materials);
      for (const std::string& note : parts.notes) {
        if (std::find(scene.notes.begin(), scene.notes.end(), note) == scene.notes.end())
          scene.notes.push_back(note);
      }
    }
  }

  void add_thicknesses(Scene& scene) const {
    for (Body& body : scene.bodies) {
      const auto found = thicknesses_.find(body.material);
      if (body.type == BodyType::cloth && !body.thickness && found != thicknesses_.end()) {
        body.thickness = found->second;
      }
    }
  }

 private:
  struct ReadRobot {
    std::size_t index = 0;
    robot::Entry entry;
    robot::Robot robot;
  };

  static void read(const Field& field, const Node*& value) { value = &field.node; }
  static void read(const Field& field, double& value) { value = field.number(); }
  static void read(const Field& field, bool& value) { value = field.boolean(); }
  static void read(const Field& field, std::uint64_t& value) { value = field.seed(); }
  static void read(const Field& field, std::string& value) { value = field.text(); }

  template <class Value>
  void read(const Field& field, std::optional<Value>& value) {
    read(field, value.emplace());
  }

  template <class Value, std::size_t count>
  void read(const Field& field, std::array<Value, count>& values) {
    const std::span<const Node> items = field.list_of(count);
    for (std::size_t i = 0; i < count; ++i) read(field.with(items[i]), values[i]);
  }

  template <class Value>
  void read(const Field& field, std::vector<Value>& values) {
    for (const Node& item : field.list()) {
      std::string owner(field.owner);
      if constexpr (HasOrigin<Value>) {
        owner = fmt::format("{}[{}]", field.key, values.size());
        if (const Node* name = item.find("name")) owner += " " + quoted_text(name->text);
      }
      if constexpr (std::is_same_v<Value, Body>) {
        if (item.find("robot") != nullptr) {
          read_robot({item, field.key, owner}, values.size());
          values.emplace_back();
          continue;
        }
      }
      read({item, field.key, owner}, values.emplace_back());
      if constexpr (std::is_same_v<Value, Body>) {
        take_recorded_copies({item, field.key, owner}, values.back());
        if (const Node* split = item.find("split"))
          read_split({*split, "split", owner}, values.back());
      }
    }
    if constexpr (std::is_same_v<Value, Body>)
      values.insert(values.end(), later_pieces_.begin(), later_pieces_.end());
  }

  /// The first piece takes the body's place in the list, as a robot's does.
  void read_split(const Field& field, Body& body) {
    const bool adjusts = field.node.kind == Node::Kind::map;
    if (field.node.kind == Node::Kind::list)
      field.expected("true, or a map such as {base: {type: fixed}}");
    if (!adjusts && (field.node.is_null() || !field.boolean())) return;
    BodyPieces pieces = split_body(field.item(), body, files_);
    const std::span<const Node> entries = adjusts ? field.entries() : std::span<const Node>();
    for (std::size_t i = 0; i < entries.size(); i += 2) {
      const Field pattern = field.with(entries[i]);
      const std::string owner =
          fmt::format("{}, object {}", field.owner, quoted_text(pattern.text()));
      for (Body* piece : pieces_named(pattern.item(), pattern.text(), pieces))
        adjust({entries[i + 1], pattern.text(), owner}, *piece);
    }
    body = pieces.bodies.front();
    for (Body& piece : std::span(pieces.bodies).subspan(1))
      later_pieces_.push_back(std::move(piece));
  }

  void adjust(const Field& field, Body& piece) {
    std::vector<std::string_view> known;
    for_each_key<Body>([&](const auto& key) {
      if (key.name != "name" && key.name != "shape") known.push_back(key.name);
    });
    const std::span<const Node> entries = field.entries();
    for (std::size_t i = 0; i < entries.size(); i += 2) field.with(entries[i]).one_of("key", known);
    static const Body defaults;
    for_each_key<Body>([&](const auto& key) {
      if (field.node.find(key.name) != nullptr) piece.*key.member = defaults.*key.member;
      read_key(field, key.name, KeyRule::optional, piece.*key.member);
    });
    take_recorded_copies(field, piece);
    piece.origin = field.node.place();
  }

  void read_robot(const Field& field, std::size_t index) {
    ReadRobot& found = robots_.emplace_back(ReadRobot{index});
    read_keys(field, found.entry);
    const robot::Options& options = found.entry.robot;
    found.robot = robot::read_robot(field.item(), options, files_);
    if (options.joints == nullptr) return;
    const std::span<const Node> entries = Field{*options.joints, "joints", field.owner}.entries();
    for (std::size_t i = 0; i < entries.size(); i += 2) {
      const Field name = field.with(entries[i]);
      const std::string owner = fmt::format("{}, joint {}", field.owner, quoted_text(name.text()));
      adjust({entries[i + 1], name.text(), owner},
             found.robot.drives[found.robot.drive_named(name.item(), name.text())]);
    }
  }

  /// A motor keeps those of the file's keys that the scene does not give, and `null` removes one.
  void adjust(const Field& field, robot::Drive& drive) {
    const std::span<const Node> entries = field.entries();
    for (std::size_t i = 0; i < entries.size(); i += 2)
      field.with(entries[i]).one_of("key", robot_joint_keys);
    Joint& joint = drive.joint;
    if (!joint.axis && joint.terms.empty())
      field.item().refuse("a ball or weld joint has no coordinate to set.");
    joint.origin = field.node.place();
    read_key(field, "position", KeyRule::optional, drive.goal);
    if (drive.goal) field.item().number("position", *drive.goal);
    for_each_key<Joint>([&](const auto& key) {
      if (key.name != "position" && key.name != "motor")
        read_key(field, key.name, KeyRule::optional, joint.*key.member);
    });
    if (const Node* limits = field.node.find("limits"); limits != nullptr && limits->is_null())
      joint.limits.reset();
    const Node* motor = field.node.find("motor");
    if (motor == nullptr) return;
    if (motor->is_null()) return joint.motor.reset();
    // A target of another kind asks for another kind of motor, which keeps only the bounds.
    Motor merged = joint.motor.value_or(Motor{});
    drive.aimed = motor->find("position") != nullptr;
    const bool other = drive.aimed ? !merged.position
                       : motor->find("velocity") != nullptr
                           ? merged.position || merged.force
                           : motor->find("force") != nullptr && !merged.force;
    if (other) merged = {.max_force = merged.max_force, .min_force = merged.min_force};
    read_keys({*motor, "motor", field.owner}, merged);
    joint.motor = merged;
  }

  static void read(const Field& field, std::map<std::string, std::string>& texts) {
    const std::span<const Node> entries = field.entries();
    for (std::size_t i = 0; i < entries.size(); i += 2)
      texts[field.with(entries[i]).text()] = field.with(entries[i + 1]).text();
  }

  void read(const Field& field, std::map<std::string, Material>& materials) {
    const std::span<const Node> entries = field.entries();
    for (std::size_t i = 0; i < entries.size(); i += 2) {
      const std::string& name = field.with(entries[i]).text();
      const std::string owner = "material " + quoted_text(name);
      read_material({entries[i + 1], name, owner}, materials[name]);
    }
  }

  /// A `fabric` gives the defaults of other keys.
  void read_material(const Field& field, Material& material) {
    if (const Node* name = field.node.find("fabric"); name != nullptr && !name->is_null()) {
      const Fabric& fabric = fabrics.at(field.with(*name).one_of("fabric", fabric_names));
      material = {.density = fabric.density, .young = fabric.young, .poisson = fabric.poisson};
      if (field.node.find("strain_limit") == nullptr) material.strain_limit = fabric.strain_limit;
      thicknesses_[std::string(field.key)] = fabric.thickness;
    }
    read_keys(field, material);
  }

  void read(const Field& field, Periodic& periodic) {
    PeriodicKeys given;
    read_keys(field, given);
    periodic = {{given.x, given.y, given.z}, field.node.place()};
  }

  void read(const Field& field, Animation& animation) {
    read_keys(field, animation);
    load(field, animation.file, [&] {
      animation.cache = std::make_shared<PointCache>(load_point_cache(animation.file, files_.read));
    });
  }

  void read(const Field& field, Quaternion& rotation) {
    if (field.node.kind != Node::Kind::map) field.expected(rotation_forms);
    RotationKeys given;
    read_keys(field, given);
    if (given.quaternion && !given.axis && !given.degrees && !given.radians) {
      if (given.quaternion->size() != 4) field.item().refuse("`quaternion` is [w, x, y, z].");
      std::copy(given.quaternion->begin(), given.quaternion->end(), rotation.begin());
    } else if (!given.quaternion && given.axis && !given.degrees != !given.radians) {
      const double angle =
          given.radians.value_or(given.degrees.value_or(0) * std::numbers::pi / 180);
      rotation =
          to_array(from_rotation_vector(field.item().direction("axis", *given.axis) * angle));
    } else {
      field.item().refuse("`rotation` must be {}.", rotation_forms);
    }
  }

  void read(const Field& field, shapes::Any& shape) {
    if (field.node.kind != Node::Kind::map || field.node.items().empty()) {
      field.expected("a kind of shape with its sizes, such as {sphere: {radius: 0.1}}");
    }
    const std::span<const Node> entries = field.entries();
    const std::size_t kind = field.with(entries[0]).one_of("shape", words<shapes::Any>);
    if (entries.size() > 2) {
      field.with(entries[2])
          .item()
          .refuse(
              "`shape` holds one shape, but {} follows {}. Check the indentation, or use a "
              "`compound`.",
              quoted_text(entries[2].text), quoted_text(entries[0].text));
    }
    const Field sizes{entries[1], entries[0].text, field.owner};
    if (sizes.key != "clump") return read_alternative(sizes, kind, shape);
    std::vector<ClumpKeys> spheres;
    read(sizes, spheres);
    shapes::Compound clump{.clump = true};
    for (const ClumpKeys& one : spheres)
      clump.parts.push_back({shapes::Sphere{one.radius}, one.position});
    shape = std::move(clump);
  }

  void read(const Field& field, Copies& copies) {
    const auto has = [&](std::string_view key) { return field.node.find(key) != nullptr; };
    if (has("lattice")) {
      copies = keys_of<Lattice>(field);
    } else if (has("file")) {
      auto given = keys_of<CopyFileKeys>(field);
      load(field, given.file,
           [&] { copies = read_copy_list(files_.read(given.file), given.file, given.state); });
    } else if (has("emitter")) {
      copies = keys_of<EmitterKeys>(field).emitter;
    } else if (has("fill")) {
      copies = keys_of<FillKeys>(field).fill;
    } else if (has("recording")) {
      recorded_ = keys_of<RecordedCopies>(field);
    } else {
      field.item().refuse(
          "`copies` needs one of the keys `lattice`, `file`, `emitter`, `fill` and `recording`.");
    }
  }

  /// Copies from a recording depend on their body's name and shape, so they come after its keys.
  void take_recorded_copies(const Field& field, Body& body) {
    if (!recorded_) return;
    RecordedCopies source = *recorded_;
    recorded_.reset();
    load(field, source.recording,
         [&] { body.copies = read_recorded_copies(field.item(), source, body, files_); });
  }

  template <class Owner>
  Owner keys_of(const Field& field) {
    Owner owner;
    read_keys(field, owner);
    return owner;
  }

  void read(const Field& field, shapes::Compound& compound) { read(field, compound.parts); }

  void read(const Field& field, shapes::Mesh& mesh) {
    read_keys(field, mesh);
    load(field, mesh.file, [&] {
      const auto [known, fresh] = meshes_.try_emplace(mesh.file, mesh);
      if (fresh) load_mesh(known->second, files_.read);
      mesh.triangles = known->second.triangles;
      mesh.tetrahedra = known->second.tetrahedra;
      mesh.notes = known->second.notes;
    });
  }

  void read(const Field& field, Series& series) {
    SeriesKeys given;
    read_keys(field, given);
    series = {given.keyframes, given.scale};
    if (given.file.empty() == given.keyframes.empty())
      field.item().refuse("`{}` needs either `keyframes` or a `file`.", field.key);
    if (given.file.empty()) {
      if (!(given.x + given.y + given.z).empty())
        field.item().refuse("`x`, `y` and `z` name the columns of a `file`.");
      return;
    }
    const SeriesOf quantity =
        field.key == "displacement" ? SeriesOf::lengths : SeriesOf::accelerations;
    load(field, given.file, [&] {
      series.keyframes = read_series_file(files_.read(given.file), given.file,
                                          {given.x, given.y, given.z}, quantity);
    });
  }

  /// Locates `file` and runs `work`, whose refusals gain the place in the scene.
  template <class Work>
  void load(const Field& field, std::string& file, const Work& work) {
    try {
      file = files_.locate(file);
      work();
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::bad_input) throw;
      field.item().refuse("{}", valid_utf8(error.what()));  // It may quote a binary file.
    }
  }

  template <std::size_t index = 0, class Variant>
  void read_alternative(const Field& field, std::size_t kind, Variant& variant) {
    if constexpr (index < std::variant_size_v<Variant>) {
      if (kind == index) return read(field, variant.template emplace<index>());
      read_alternative<index + 1>(field, kind, variant);
    }
  }

  template <class Owner>
  void read_keys(const Field& field, Owner& owner) {
    std::vector<std::string_view> known;
    if constexpr (std::is_same_v<Owner, Scene>) known.insert(known.end(), {"version", "$schema"});
    if constexpr (std::is_same_v<Owner, Body>) known.insert(known.end(), {"robot", "split"});
    if constexpr (std::is_same_v<Owner, Material>) known.emplace_back("fabric");
    for_each_key<Owner>([&](const auto& key) { known.push_back(key.name); });
    const std::span<const Node> entries = field.entries();
    for (std::size_t i = 0; i < entries.size(); i += 2) {
      field.with(entries[i]).one_of("key", known);
    }
    // A pin that names its vertices needs no box.
    const bool named = std::is_same_v<Owner, Pin> && (field.node.find("group") != nullptr ||
                                                      field.node.find("vertices") != nullptr ||
                                                      field.node.find("within") != nullptr);
    for_each_key<Owner>([&](const auto& key) {
      read_key(field, key.name, named ? KeyRule::optional : key.rule, owner.*key.member);
    });
    if constexpr (HasOrigin<Owner>) owner.origin = field.node.place();
  }

  template <class Value>
  void read_key(const Field& map, std::string_view name, KeyRule rule, Value& value) {
    const Node* node = map.node.find(name);
    if (node == nullptr || node->is_null()) {
      if (rule == KeyRule::required) map.item().refuse("the key `{}` is missing.", name);
      return;
    }
    const Field field{*node, name, map.owner};
    if constexpr (std::is_same_v<Value, Vector3> || std::is_same_v<Value, std::optional<Vector3>>) {
      if (rule == KeyRule::one_or_three && node->kind == Node::Kind::scalar) {
        const double each = field.number();
        value = Vector3{each, each, each};
        return;
      }
    }
    read(field, value);
  }

  static constexpr std::string_view rotation_forms =
      "{axis: [x, y, z], degrees: d}, {axis: [x, y, z], radians: r} or {quaternion: [w, x, y, z]}";

  const SceneFiles& files_;
  std::map<std::string, shapes::Mesh> meshes_;
  std::vector<ReadRobot> robots_;
  std::vector<Body> later_pieces_;
  std::optional<RecordedCopies> recorded_;     ///< Of the body that is being read.
  std::map<std::string, double> thicknesses_;  ///< Of the materials that have a `fabric`.
};

}  // namespace

Scene read_scene(const Node& root, const SceneFiles& files) {
  // The version comes first: a later one may have keys that would only confuse.
  if (const Node* version = root.find("version")) {
    const Field field{*version, "version", ""};
    if (field.number() != scene_version) {
      field.item().refuse(
          "this program reads `version: {}`, not {}. A later version needs a later "
          "program.",
          scene_version, version->text);
    }
  }
  Scene scene;
  Reader reader(files);
  reader.read({root, "", ""}, scene);
  reader.add_robots(scene);
  reader.add_thicknesses(scene);
  scene.origin = *root.source;
  check_top_level(scene, [&](std::string_view key) {
    const Node* value = root.find(key);
    return value != nullptr ? value->place() : scene.origin;
  });
  return scene;
}

}  // namespace stiction
