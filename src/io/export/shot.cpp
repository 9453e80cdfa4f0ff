#include "io/export/shot.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "model/population.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

/// Of a frame: times that are nearer than this are the same.
constexpr double time_rounding = 1e-3;

}  // namespace

Shot::Shot(const ExportJob& job)
    : job_(job),
      scene_(restore_scene(job.reader.scene(), job.reader.file().string())),
      world_(build_world(scene_)),
      frame_rate_(scene_.frame_rate) {
  choose_bodies();
  const double frames = (job.frames.back().time - scene_.pre_roll) * frame_rate_ + time_rounding;
  if (frames < 0) {
    refuse("{}: the recording ends at {:g} s, within the pre-roll.", job.reader.file().string(),
           job.frames.back().time);
  }
  frame_count_ = static_cast<std::size_t>(frames) + 1;
}

void Shot::choose_bodies() {
  const std::string& wanted = job_.options.body;
  std::vector<std::string> known;
  for (const SoftBody& soft : world_.model.soft_bodies) {
    if (!soft.is_cloth()) continue;
    const std::string& name =
        known.emplace_back(body_name(world_.model, world_.state.tags[soft.id]));
    if (wanted.empty() ? soft.animation != nullptr : name != wanted) continue;
    ShotBody& body = bodies_.emplace_back(ShotBody{name, &soft});
    if (const auto* mesh = std::get_if<shapes::Mesh>(&scene_.bodies[soft.kind].shape)) {
      body.mesh = mesh->triangles.get();
      body.axes = axes_of(*mesh);
    }
  }
  if (!bodies_.empty()) return;
  if (wanted.empty() || known.empty()) {
    refuse("{}: the recording has no cloth. Export other bodies to .glb.",
           job_.reader.file().string());
  }
  refuse("there is no cloth or animated body {}. {}", quoted_text(wanted), suggest(wanted, known));
}

std::vector<Vec3> Shot::recorded(const SoftBody& soft, std::size_t at) const {
  const RecordedFrame frame = job_.read(at);
  const std::optional<std::size_t> index = frame.index_of(soft.id);
  const DeformedBody* body = index ? frame.deformed_body(*index) : nullptr;
  if (body == nullptr || body->positions.size() != soft.rest.size()) {
    refuse("{}: the recording is damaged: its scene has other bodies than its frames.",
           job_.reader.file().string());
  }
  return body->positions;
}

std::vector<Vec3> Shot::points(const ShotBody& body, std::size_t frame) const {
  const double time = scene_.pre_roll + static_cast<double>(frame) / frame_rate_;
  const double near = time_rounding / frame_rate_;
  const std::vector<FrameInfo>& frames = job_.frames;
  const auto after = static_cast<std::size_t>(
      std::partition_point(frames.begin(), frames.end() - 1,
                           [&](const FrameInfo& one) { return one.time < time - near; }) -
      frames.begin());
  std::vector<Vec3> own = recorded(*body.soft, after);
  if (after > 0 && frames[after].time > time + near) {
    const std::vector<Vec3> before = recorded(*body.soft, after - 1);
    const double share =
        (frames[after].time - time) / (frames[after].time - frames[after - 1].time);
    for (std::size_t at = 0; at < own.size(); ++at) own[at] += (before[at] - own[at]) * share;
  }
  std::vector<Vec3> points;
  for (const std::uint32_t vertex : body.soft->of_mesh) {
    points.push_back(vertex != SoftBody::no_vertex
                         ? own[vertex]
                         : body.soft->frame *
                               body.axes.from_file(to_vec3(body.mesh->vertices[points.size()])));
  }
  return points;
}

}  // namespace stiction
