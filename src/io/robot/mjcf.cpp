#include "io/robot/mjcf.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <numbers>

#include "math/turn.hpp"
#include "model/controls.hpp"
#include "model/spelling.hpp"

namespace stiction::robot {
namespace {

std::string_view kind_of(std::string_view tag) {
  return tag == "general" || tag == "motor" || tag == "position" || tag == "velocity" ? "actuator"
                                                                                      : tag;
}

Quat from_euler(const Vec3& angles, const std::string& order) {
  Quat rotation;
  for (int index = 0; index < 3; ++index) {
    const char letter = order[static_cast<std::size_t>(index)];
    Vec3 turn;
    turn[std::tolower(letter) - 'x'] = angles[index];
    // Small letters name the axes that turn with the body.
    rotation = std::islower(letter) != 0 ? rotation * from_rotation_vector(turn)
                                         : from_rotation_vector(turn) * rotation;
  }
  return rotation;
}

Quat from_axes(const Item& item, const std::array<double, 6>& axes) {
  const Vec3 x = item.direction("xyaxes", {axes[0], axes[1], axes[2]});
  const Quat tilt =
      turn_z_to(item.direction("xyaxes", to_array(cross(x, {axes[3], axes[4], axes[5]}))));
  const Vec3 seen = inverse(tilt) * x;
  return tilt * from_rotation_vector({0, 0, std::atan2(seen.y, seen.x)});
}

}  // namespace

std::vector<const Element*> MjcfReader::contents(std::string_view section) const {
  std::vector<const Element*> found;
  for (const Element* one : root_.all(section)) {
    for (const Element& element : one->children) found.push_back(&element);
  }
  return found;
}

void MjcfReader::read_compiler() {
  compiler_.radians = std::numbers::pi / 180;
  std::vector<const Element*> layers = root_.all("compiler");
  if (layers.empty()) return;
  const Element& last = *layers.back();
  layers.pop_back();
  const Attributes given(last, "", layers);
  const auto is_set = [&](std::string_view name) {
    return given.word(name, {"false", "true"}) == "true";
  };
  if (given.word("angle", {"degree", "radian"}) == "radian") compiler_.radians = 1;
  if (given.word("coordinate", {"local", "global"}) == "global")
    given.item().refuse("global coordinates have left MJCF. Save the file from MuJoCo 2.3.3.");
  compiler_.euler_order = given.text("eulerseq", "xyz");
  if (compiler_.euler_order.size() != 3 ||
      compiler_.euler_order.find_first_not_of("xyzXYZ") != std::string::npos) {
    given.item().refuse("`eulerseq` needs three of the letters xyzXYZ.");
  }
  compiler_.mesh_folder = given.text("meshdir", given.text("assetdir"));
  compiler_.strip_paths = is_set("strippath");
  compiler_.inertia_from_geoms = given.word("inertiafromgeom", {"auto", "true", "false"});
  given.read("inertiagrouprange", compiler_.inertia_groups);
  compiler_.balance_inertia = is_set("balanceinertia");
  compiler_.least_mass = given.number("boundmass").value_or(0);
  compiler_.least_inertia = given.number("boundinertia").value_or(0);
  is_set("autolimits");  // Without it a range needs `limited`, so both settings read alike.
}

// NOLINTNEXTLINE(misc-no-recursion)
void MjcfReader::read_class(const Element& element, const std::string& parent) {
  const Attributes given(element, "");
  const std::string name = parent.empty() ? given.text("class", "main") : given.required("class");
  if (!parent.empty() && classes_.contains(name))
    given.item().refuse("another class is named {}.", quoted_text(name));
  std::vector<const Element*> layers = classes_[parent.empty() ? "main" : parent];
  for (const Element& child : element.children) {
    if (child.tag != "default") layers.push_back(&child);
  }
  classes_[name] = layers;
  if (parent.empty()) classes_["main"] = layers;
  for (const Element* inner : element.all("default")) read_class(*inner, name);
}

Attributes MjcfReader::with_defaults(const Element& element, std::string_view kind,
                                     const std::string& class_name,
                                     const std::string& owner) const {
  const Attributes own(element, owner);
  const std::string name = own.text("class", class_name);
  const std::string label = owner.empty() && own.find("name") != nullptr
                                ? fmt::format("{} {}", kind, quoted_text(own.text("name")))
                                : owner;
  const std::vector<const Element*>& all = named({element.place, label}, classes_, "class", name);
  std::vector<const Element*> layers;
  std::copy_if(all.begin(), all.end(), std::back_inserter(layers),
               [&](const Element* layer) { return kind_of(layer->tag) == kind; });
  element.pass_over({"name"});
  return {element, label, layers};
}

Quat MjcfReader::orientation(const Attributes& given) const {
  Quat rotation;
  for (const Element* layer : given.layers()) {
    const Attributes own(*layer, given.owner());
    const Item item = own.item();
    std::array<double, 4> four{};
    std::array<double, 6> six{};
    int count = 0;
    const auto take = [&](const Quat& found) {
      if (++count > 1) item.refuse("<{}> has two orientations. Remove one.", layer->tag);
      rotation = found;
    };
    if (own.read("quat", four)) take(item.rotation("quat", four));
    if (own.read("axisangle", four)) {
      take(from_rotation_vector(item.direction("axisangle", {four[0], four[1], four[2]}) *
                                (four[3] * compiler_.radians)));
    }
    if (own.find("euler") != nullptr)
      take(from_euler(own.vector("euler") * compiler_.radians, compiler_.euler_order));
    if (own.find("zaxis") != nullptr)
      take(turn_z_to(item.direction("zaxis", to_array(own.vector("zaxis")))));
    if (own.read("xyaxes", six)) take(from_axes(item, six));
  }
  return rotation;
}

std::optional<MjcfReader::Interval> MjcfReader::interval(const Attributes& given,
                                                         std::string_view range,
                                                         std::string_view limited) {
  Interval ends{};
  given.read(range, ends);
  const std::string_view choice = given.word(limited, {"auto", "true", "false"});
  if (choice == "false" || (choice == "auto" && ends == Interval{})) return std::nullopt;
  if (ends[0] >= ends[1]) given.item().refuse("`{}` needs a low and then a higher value.", range);
  return ends;
}

void MjcfReader::read_keyframe() {
  std::vector<std::string> known;
  const Element* chosen = nullptr;
  for (const Element* key : contents("keyframe")) {
    known.push_back(Attributes(*key, "").text("name", std::to_string(known.size())));
    if (known.back() == options_.keyframe) {
      chosen = key;
    } else {
      key->dismiss();
    }
  }
  if (options_.keyframe.empty()) return;
  if (chosen == nullptr) {
    refuse("{}: there is no keyframe {}. {}", root_.place, quoted_text(options_.keyframe),
           known.empty() ? "Remove `keyframe`." : suggest(options_.keyframe, known));
  }
  const Attributes given(*chosen, "keyframe " + quoted_text(options_.keyframe));
  std::size_t count = 0;
  for (const Coordinate& coordinate : coordinates_) count += coordinate.count;
  if (std::vector<double> values(count); given.read("qpos", values)) {
    const double* next = values.data();
    const auto turn = [&](const double* q) {
      return given.item().rotation("qpos", {q[0], q[1], q[2], q[3]});
    };
    for (const auto& [index, size] : coordinates_) {
      if (size == 1) robot_.drives[index].joint.position = *next;
      if (size == 4) robot_.drives[index].turn = turn(next);
      if (size == 7) robot_.links[index].offset = {{next[0], next[1], next[2]}, turn(next + 3)};
      next += size;
    }
  }
  if (std::vector<double> values(controls_.size()); given.read("ctrl", values)) {
    for (std::size_t index = 0; index < values.size(); ++index) {
      const Control& control = controls_[index];
      if (!control.drive) continue;
      if (std::optional<Motor>& motor = robot_.drives[*control.drive].joint.motor)
        motor_target(*motor) = control.offset + control.gain * values[index];
    }
  }
}

void MjcfReader::read() {
  root_.pass_over({"model"});
  read_compiler();
  classes_["main"];
  for (const Element* element : root_.all("default")) read_class(*element, "");
  for (const Element* asset : contents("asset")) {
    if (asset->tag != "mesh") continue;
    const Attributes given(*asset, "");
    meshes_[given.text(
        "name", std::filesystem::path(beside("", given.text("file"))).stem().string())] = asset;
    asset->used = false;
  }
  for (const Element* pair : contents("contact")) {
    if (pair->tag != "pair") continue;
    for (const char* key : {"geom1", "geom2"})
      paired_geoms_.insert(Attributes(*pair, "").required(key));
  }

  for (const Element* equality : contents("equality")) {
    for (const char* key : {"site1", "site2"}) {
      if (const std::string* site = equality->find(key)) tied_sites_.insert(*site);
    }
  }

  std::vector<Nested> top;
  for (const Element* world : root_.all("worldbody")) gather({world, {}, "main"}, "", top);
  links_["world"] = ground;
  Link scenery{"world", root_.place};
  scenery.scenery = true;
  read_geoms(top, false, scenery);
  if (!scenery.parts.empty()) robot_.add_link(scenery, {weld_named("world", root_.place)});
  read_inner(top, ground);

  read_contacts();
  read_tendons();
  read_equalities();
  for (const Element* actuator : contents("actuator")) read_actuator(*actuator);
  read_keyframe();
  // Defaults that nothing takes have no effect in MuJoCo either.
  for (const auto& [name, layers] : classes_) {
    for (const Element* layer : layers) {
      if (!layer->used) layer->dismiss();
    }
  }
  if (more_friction_)
    robot_.notes.push_back(root_.place +
                           ": ignored the torsional and rolling parts of `friction`.");
  if (visual_geoms_ > 0) {
    robot_.notes.push_back(fmt::format("{}: ignored the shape of {} with no contact.", root_.place,
                                       counted(visual_geoms_, "geom")));
  }
}

void read_mjcf(Element& root, const Options& options, Assets& assets, Robot& robot) {
  splice_includes(root, options.file, assets);
  MjcfReader(root, options, assets, robot).read();
}

}  // namespace stiction::robot
