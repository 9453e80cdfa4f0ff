#include "model/relative_bodies.hpp"

#include <algorithm>
#include <map>

#include "model/item.hpp"
#include "model/motion.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

Pose given_pose(const Scene& scene, std::size_t index) {
  const Body& body = scene.bodies[index];
  const Item item = body_item(scene, index);
  const Pose pose{item.vector("position", body.position), item.rotation("rotation", body.rotation)};
  if (!body.motion) return pose;
  std::vector<Keyframe> keyframes = body.motion->keyframes;
  for (Keyframe& frame : keyframes) {
    item.number("time", frame.time);
    if (frame.position) item.vector("position", *frame.position);
    if (frame.rotation) frame.rotation = to_array(item.rotation("rotation", *frame.rotation));
  }
  return keyframed_pose(keyframes, pose, 0);
}

std::size_t base_of(const Scene& scene, std::size_t index,
                    const std::map<std::string, std::size_t>& indices) {
  const Body& body = scene.bodies[index];
  const Item item = body_item(scene, index);
  if (body.motion && !body.motion->keyframes.empty()) {
    item.refuse("`keyframes` are poses in the world. Remove them, or `relative_to`.");
  }
  const auto found = indices.find(body.relative_to);
  if (found == indices.end()) {
    item.refuse("`relative_to` names the unknown body {}. {}", quoted_text(body.relative_to),
                suggest(body.relative_to, indices));
  }
  if (scene.bodies[found->second].copies) {
    item.refuse("`relative_to` needs one body, but {} has `copies`.",
                quoted_text(body.relative_to));
  }
  return found->second;
}

bool is_relative(const Body& body) {
  return !body.relative_to.empty() && body.relative_to != "world";
}

}  // namespace

std::optional<Scene> with_world_poses(const Scene& scene) {
  if (std::none_of(scene.bodies.begin(), scene.bodies.end(), is_relative)) return std::nullopt;
  Scene placed = scene;
  std::map<std::string, std::size_t> indices;
  for (std::size_t index = 0; index < scene.bodies.size(); ++index) {
    indices.emplace(
        name_or_default(body_item(scene, index), scene.bodies[index].name, "body", index), index);
  }
  for (std::size_t first = 0; first < scene.bodies.size(); ++first) {
    std::vector<std::size_t> chain{first};
    while (is_relative(placed.bodies[chain.back()])) {
      if (chain.size() > scene.bodies.size()) {
        body_item(scene, chain.back())
            .refuse("`relative_to` leads back to this body. Place one of them in the world.");
      }
      chain.push_back(base_of(placed, chain.back(), indices));
    }
    for (std::size_t link = chain.size() - 1; link > 0; --link) {
      const Pose pose = given_pose(placed, chain[link]) * given_pose(placed, chain[link - 1]);
      Body& body = placed.bodies[chain[link - 1]];
      body.position = to_array(pose.position);
      body.rotation = to_array(pose.rotation);
      body.relative_to.clear();
    }
  }
  return placed;
}

}  // namespace stiction
