#include "dynamics/grains/obstacles.hpp"

#include <algorithm>
#include <utility>

#include "dynamics/contact_finder.hpp"
#include "model/controls.hpp"
#include "model/population.hpp"

namespace stiction::grains {
namespace {

std::vector<const Shape*> obstacle_shapes(const Model& model) {
  std::vector<const Shape*> shapes(model.shapes.size(), nullptr);
  for (const BodyKind& kind : model.kinds) {
    if (kind.type != BodyType::rigid && kind.collide)
      shapes[kind.shape] = &model.shapes[kind.shape];
  }
  return shapes;
}

}  // namespace

Obstacles::Obstacles(Executor& executor, const Model& model)
    : model_(model),
      shapes_(executor, obstacle_shapes(model)),
      obstacles_(executor),
      nodes_(executor),
      placements_(executor) {}

void Obstacles::adopt(const StateData& state) {
  own_ = {};
  std::vector<Obstacle> obstacles;
  for (const BodyType type : {BodyType::kinematic, BodyType::fixed}) {
    kinematic_count_ = own_.body_count();
    for (std::size_t index = 0; index < state.body_count(); ++index) {
      const BodyTag& tag = state.tags[index];
      if (model_.kinds[tag.kind].type != type) continue;
      own_.tags.push_back(tag);
      own_.poses.push_back(state.poses[index]);
      own_.velocities.push_back(state.velocities[index]);
      obstacles.push_back({shapes_.tree(model_.kinds[tag.kind].shape), tag.scale});
    }
  }
  obstacles_.upload(obstacles);
  placements_.resize(0);
  tree_.clear();
  build_tree(0, kinematic_count_);
  build_tree(kinematic_count_, count());
  nodes_.upload(tree_);
}

void Obstacles::advance(const StateData& state) {
  if (kinematic_count_ == 0) return;
  own_.set_moves = state.set_moves;
  placed_.clear();
  for (std::size_t index = 0; index < kinematic_count_; ++index) {
    place_kinematic(model_, state.steps, 0, index, own_);
    placed_.push_back({own_.poses[index], own_.velocities[index]});
  }
  placements_.upload(placed_);
  tree_.clear();
  build_tree(0, kinematic_count_);
  nodes_.upload(tree_, 0);
}

void Obstacles::build_tree(std::size_t first, std::size_t last) {
  leaves_.clear();
  for (std::size_t index = first; index < last; ++index) {
    const BodyTag& tag = own_.tags[index];
    const Collider& collider = model_.colliders[model_.kinds[tag.kind].shape];
    const Pose& pose = own_.poses[index];
    const Twist travel = own_.velocities[index] * model_.time_step;
    const double radius = collider.sphere_radius() * tag.scale;
    Aabb box =
        radius > 0 ? Aabb{pose.position, pose.position}.grown(radius) : collider.bounds(pose);
    if (const double turn = norm(travel.angular); turn > 0 && radius == 0) {
      box = box.grown(std::min(turn, 2.0) * collider.reach());
    }
    leaves_.push_back({box.grown(norm(travel.linear)), static_cast<std::uint32_t>(index)});
  }
  append_tree(leaves_, tree_);
}

GrainBody Obstacles::describe(const BodyTag& tag) const {
  const BodyKind& kind = model_.kinds[tag.kind];
  GrainBody body{tag.id, tag.kind, kind.material};
  body.size = kind.collide ? feature_size(model_, tag) : 0;
  if (kind.type == BodyType::rigid) {
    const double area = tag.scale * tag.scale;
    body.radius = model_.colliders[kind.shape].sphere_radius() * tag.scale;
    body.inverse_mass = 1 / body_mass(model_, tag);
    body.inverse_inertia = kind.inverse_inertia.x.x / (area * area * tag.scale);
    return body;
  }
  const auto rank = [&](const BodyTag& one) {
    return std::pair{model_.kinds[one.kind].type == BodyType::fixed, one.id};
  };
  body.obstacle = static_cast<std::uint32_t>(
      std::partition_point(own_.tags.begin(), own_.tags.end(),
                           [&](const BodyTag& other) { return rank(other) < rank(tag); }) -
      own_.tags.begin());
  return body;
}

void Obstacles::sum_forces(StateData& state) const {
  std::vector<std::pair<std::uint32_t, std::size_t>> places;  // Ids and indices, sorted.
  for (std::size_t index = 0; index < state.body_count(); ++index) {
    if (model_.kinds[state.tags[index].kind].type == BodyType::rigid) continue;
    places.emplace_back(state.tags[index].id, index);
    state.contact_forces[index] = {};
  }
  const auto add = [&](std::uint32_t id, const Vec3& impulse) {
    const auto place = std::partition_point(places.begin(), places.end(),
                                            [id](const auto& one) { return one.first < id; });
    if (place == places.end() || place->first != id) return;
    state.contact_forces[place->second] += impulse * (1 / model_.time_step);
  };
  for (const PastContact& contact : state.contacts) {
    add(contact.a, contact.impulse);
    add(contact.b, -contact.impulse);
  }
}

}  // namespace stiction::grains
