#include "model/method_choice.hpp"

#include <algorithm>
#include <optional>

#include "model/animation.hpp"
#include "model/item.hpp"
#include "model/soft_body.hpp"

namespace stiction {
namespace {

std::optional<Item> first_body(const Scene& scene, bool (*has_type)(BodyType)) {
  for (std::size_t index = 0; index < scene.bodies.size(); ++index) {
    if (has_type(scene.bodies[index].type)) return body_item(scene, index);
  }
  return std::nullopt;
}

Item solver_item(const Scene& scene) {
  return {scene.solver.origin.empty() ? scene.origin : scene.solver.origin, "solver"};
}

bool is_rigid(BodyType type) { return type == BodyType::rigid; }

/// The first key of the scene that only the augmented Lagrangian has, or null.
const char* lagrangian_key(const Scene& scene) {
  for (const Body& body : scene.bodies) {
    if (is_animated(body)) return "animation";
    const auto material = scene.materials.find(body.material);
    if (body.type == BodyType::cloth && material != scene.materials.end() &&
        material->second.strain_limit) {
      return "strain_limit";
    }
  }
  return scene.wind ? "wind" : nullptr;
}

void check_quasi_newton(const Scene& scene) {
  if (!first_body(scene, deforms)) {
    solver_item(scene).refuse(
        "method `quasi_newton` is for soft bodies and cloth, and there are none. Use "
        "`method: prox`, `cone` or `auto`.");
  }
  if (const std::optional<Item> rigid = first_body(scene, is_rigid)) {
    rigid->refuse(
        "method `quasi_newton` cannot move a rigid body. Use `method: augmented_lagrangian` or "
        "`auto`, or make it `fixed`, `kinematic` or `soft`.");
  }
  if (!scene.joints.empty()) {
    Item(scene.joints[0].origin, "joints", 0, scene.joints[0].name)
        .refuse("joints are for rigid bodies. Hold a soft body or a cloth with `pins`.");
  }
  if (!scene.exclusions.empty()) {
    Item(scene.exclusions[0].origin, "exclusions", 0, "")
        .refuse("method `quasi_newton` takes none. Use `method: augmented_lagrangian`.");
  }
  if (!scene.sinks.empty()) {
    Item(scene.sinks[0].origin, "sinks", 0, scene.sinks[0].name)
        .refuse("a sink takes only rigid bodies, and there are none. Remove it.");
  }
}

}  // namespace

Method choose_method(const Scene& scene) {
  const Method method = scene.solver.method;
  if (const char* key = lagrangian_key(scene)) {
    if (method == Method::automatic || method == Method::augmented_lagrangian)
      return Method::augmented_lagrangian;
    solver_item(scene).refuse(
        "this method has no `{}`. Use `method: augmented_lagrangian`, or `auto`.", key);
  }
  if (method == Method::quasi_newton) check_quasi_newton(scene);
  const std::optional<Item> soft = first_body(scene, deforms);
  if (soft && (method == Method::cone || method == Method::prox)) {
    soft->refuse(
        "method `{}` cannot simulate a body that deforms. Use `method: augmented_lagrangian`, or "
        "`auto`.",
        method_name(method));
  }
  return soft && method == Method::automatic ? Method::augmented_lagrangian : method;
}

std::string_view reason_for_method(const Scene& scene) {
  if (scene.solver.method != Method::automatic) return "the scene or the command names it";
  if (std::any_of(scene.bodies.begin(), scene.bodies.end(), is_animated))
    return "a body follows an animation";
  if (!first_body(scene, deforms)) return "no body deforms";
  return first_body(scene, is_rigid)
             ? "rigid and deformable bodies must push on each other in one solve"
             : "deformable bodies can touch each other or themselves, and it lets nothing cross";
}

}  // namespace stiction
