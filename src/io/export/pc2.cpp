// One body's point cache, in the axes and units of its mesh's file, so that it plays on that mesh.
#include "base/errors.hpp"
#include "io/export/shot.hpp"
#include "io/mesh/point_cache.hpp"
#include "io/wording.hpp"
#include "model/spelling.hpp"

namespace stiction {

std::string export_pc2(const ExportJob& job) {
  const Shot shot(job);
  const ShotBody& body = shot.bodies().front();
  if (shot.bodies().size() > 1) {
    refuse("a .pc2 holds one body, and there are {} of cloth. Choose one, as in --body {}.",
           shot.bodies().size(), quoted_text(body.name));
  }
  const Pose from_world = inverse(body.soft->frame);
  const std::size_t count = body.soft->of_mesh.size();
  StagedFile staged(job.file);
  staged.write(pc2_header(count, shot.frame_count()));
  for (std::size_t frame = 0; frame < shot.frame_count(); ++frame) {
    std::vector<std::array<float, 3>> sample;
    for (const Vec3& point : shot.points(body, frame)) {
      sample.push_back(narrowed(body.axes.to_file(from_world * point)));
    }
    staged.write(pc2_sample(sample));
  }
  return job.publish(
      staged,
      fmt::format("{} of {} in {}, at {:g} a second", counted(count, "vertex", "vertices"),
                  quoted_text(body.name), counted(shot.frame_count(), "frame"), shot.frame_rate()));
}

}  // namespace stiction
