#include "io/export/tracks.hpp"

#include "base/errors.hpp"
#include "io/recording/deformed.hpp"
#include "math/single.hpp"

namespace stiction {
namespace {

/// The format ends at 4 GB, and a file is built in memory several times over.
constexpr double most_poses = 50e6;
constexpr std::size_t most_nodes = 200'000;

}  // namespace

void Track::add(const Pose& pose) {
  Quat rotation = pose.rotation;
  if (!turns.empty()) {
    // Of the two quaternions for a rotation, the nearer one interpolates the short way.
    const auto [x, y, z, w] = turns.back();
    if (w * rotation.w + dot(Vec3{x, y, z}, rotation.v) < 0) rotation = {-rotation.w, -rotation.v};
  }
  const auto [x, y, z] = narrowed(rotation.v);
  turns.push_back({x, y, z, static_cast<float>(rotation.w)});
  positions.push_back(narrowed(pose.position));
}

std::map<std::uint32_t, Track> read_tracks(const ExportJob& job) {
  double poses = 0;
  for (const FrameInfo& frame : job.frames) poses += static_cast<double>(frame.body_count);
  if (poses > most_poses) {
    refuse("{}: {:.0f} poses are too many for glTF. Take fewer frames with --every, or use .pvd.",
           job.file.string(), poses);
  }
  check_morphs_fit(job);
  const Colouring colouring = job.options.picture.colour;
  std::map<std::uint32_t, Track> tracks;
  for (std::size_t at = 0; at < job.frames.size(); ++at) {
    const RecordedFrame frame = job.read(at, {.motion = varies_over_surface(colouring)});
    for (std::size_t index = 0; index < frame.body_count; ++index) {
      const RecordedBody& body = frame.bodies[index];
      if (shape_of(job.header(), body).mesh.triangles.empty()) continue;
      Track& track =
          tracks.try_emplace(body.id, Track{body, static_cast<float>(frame.scale(index)), at})
              .first->second;
      track.add(frame.pose(index));
      if (const DeformedBody* deformed = frame.deformed_body(index)) {
        if (!track.morphs) track.morphs.emplace();
        track.morphs->add(shape_of(job.header(), body), *deformed, frame.positions[index],
                          colouring);
      }
    }
    if (tracks.size() > most_nodes) {
      refuse("{}: over {} bodies are too many for glTF. Use .pvd.", job.file.string(), most_nodes);
    }
  }
  std::vector<Morphs*> morphs;
  for (auto& [id, track] : tracks) {
    if (track.morphs) morphs.push_back(&*track.morphs);
  }
  colour_morphs(morphs);
  return tracks;
}

}  // namespace stiction
