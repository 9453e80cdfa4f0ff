#include "io/viewer/resources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

#include "io/picture/colours.hpp"
#include "io/picture/staging.hpp"
#include "io/recording/deformed.hpp"
#include "io/viewer/stream.hpp"

namespace stiction::viewer {
namespace {

using Json = nlohmann::json;

constexpr std::int64_t most_step_rows = 20'000;
/// The bodies that one answer may read, over all its frames.
constexpr std::size_t most_bodies_read = 250'000;

std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json json_of(const Vec3& v) { return {v.x, v.y, v.z}; }

std::int64_t steps_in_a_row(const RecordingHeader& header) {
  return 1 + std::max<std::int64_t>(header.planned_steps, 0) / most_step_rows;
}

std::vector<RecordedFrame> sample_frames(RecordingReader& reader,
                                         const std::vector<FrameInfo>& frames) {
  std::size_t bodies = 1;
  for (const FrameInfo& frame : frames) bodies = std::max(bodies, frame.body_count);
  const std::size_t count =
      std::min(frames.size(), std::clamp<std::size_t>(most_bodies_read / bodies, 2, 12));
  // With only two to go by, the middle says more than the end.
  const std::size_t gaps =
      count == 2 && frames.size() > 2 ? 2 : std::max<std::size_t>(count - 1, 1);
  std::vector<RecordedFrame> samples;
  for (std::size_t at = 0; at < count; ++at) {
    samples.push_back(
        reader.frame(frames[at * (frames.size() - 1) / gaps].index, {.motion = true}));
  }
  return samples;
}

}  // namespace

std::string run_resource(const RecordingHeader& header, const std::string& note) {
  Json kinds = Json::array();
  const picture::KindColours palette = picture::kind_colours(header);
  for (const RecordedKind& kind : header.kinds) {
    kinds.push_back({{"name", kind.name},
                     {"type", recording_format::body_types.at(static_cast<std::size_t>(kind.type))},
                     {"shape", kind.shape},
                     {"mass", kind.mass},
                     {"copied", kind.copied},
                     {"colour", json_of(palette.colours[kinds.size()])}});
  }
  Json swatches = Json::array();
  for (const picture::Swatch& swatch : palette.legend) {
    swatches.push_back({{"name", swatch.name}, {"colour", json_of(swatch.colour)}});
  }
  Json ramp = Json::array();
  constexpr int stops = 60;
  for (int stop = 0; stop <= stops; ++stop) {
    ramp.push_back(json_of(picture::ramp_colour(static_cast<double>(stop) / stops)));
  }
  return text_of({{"scene", header.scene},
                  {"method", header.method},
                  {"timeStep", header.time_step},
                  {"plannedSteps", header.planned_steps},
                  {"stepsInRow", steps_in_a_row(header)},
                  {"hasContacts", header.has_contacts},
                  {"warnings", header.warnings},
                  {"note", note},
                  {"kinds", kinds},
                  {"swatches", swatches},
                  {"ramp", ramp}});
}

std::string shapes_resource(const RecordingHeader& header) {
  Stream stream;
  stream.integer(header.shapes.size());
  for (const RecordedShape& shape : header.shapes) {
    stream.real(shape.radius);
    stream.integer(shape.solid ? 1 : 0);
    stream.integer(shape.planes.size());
    for (const RecordedPlane& plane : shape.planes) {
      for (const Vec3& v : {plane.point, plane.normal}) {
        for (const double part : {v.x, v.y, v.z}) stream.real(part);
      }
    }
    const TriangleMesh none;
    const TriangleMesh& mesh = shape.radius > 0 ? none : shape.mesh;
    double reach = 0;
    for (const Vec3& vertex : mesh.vertices) reach = std::max(reach, norm(vertex));
    stream.integer(3 * mesh.vertices.size());
    stream.rounded(3 * mesh.vertices.size(), step_for(reach, 24),
                   [&](std::size_t at) { return mesh.vertices[at / 3][at % 3]; });
    stream.integer(3 * mesh.triangles.size());
    stream.differences(3 * mesh.triangles.size(),
                       [&](std::size_t at) { return mesh.triangles[at / 3][at % 3]; });
  }
  return stream.take();
}

std::string status_resource(RunState state, const std::vector<FrameInfo>& frames,
                            std::int64_t edition) {
  std::vector<std::int64_t> numbers;
  std::vector<double> times;
  for (const FrameInfo& frame : frames) {
    numbers.push_back(frame.index);
    times.push_back(frame.time);
  }
  return text_of({{"state", run_state_name(state)},
                  {"edition", edition},
                  {"numbers", numbers},
                  {"times", times}});
}

std::string staging_resource(RecordingReader& reader, const std::vector<FrameInfo>& frames) {
  const std::vector<RecordedFrame> samples = sample_frames(reader, frames);
  const picture::Cast cast(reader.header(), {});
  PictureOptions options{.width = 330, .height = 300};
  const picture::Staging staging = picture::stage(cast, samples, samples[0], options);
  const bool by_speed = staging.colouring == Colouring::speed;
  const auto top_of = [&](Colouring colouring) {
    options.colour = colouring;
    return picture::stage(cast, samples, samples[0], options).top_value;
  };
  Json tops{{"speed", top_of(Colouring::speed)}, {"force", top_of(Colouring::force)}};
  if (has_deforming_body(reader.header())) {
    tops["stress"] = top_of(Colouring::stress);
    tops["strain"] = top_of(Colouring::strain);
  }
  return text_of({{"low", json_of(staging.bounds.low)},
                  {"high", json_of(staging.bounds.high)},
                  {"target", json_of(staging.camera.center)},
                  {"halfWidth", staging.camera.width / staging.camera.scale / 2},
                  {"halfHeight", staging.camera.height / staging.camera.scale / 2},
                  {"azimuth", options.azimuth_degrees},
                  {"elevation", options.elevation_degrees},
                  {"seeThrough", staging.see_through},
                  {"colouring", by_speed ? "speed" : "body"},
                  {"tops", tops}});
}

std::string steps_resource(RecordingReader& reader, std::int64_t first) {
  const std::int64_t width = steps_in_a_row(reader.header());
  const std::size_t batch_size = width * (1 + 65'536 / width);
  Stream stream;
  if (first > std::numeric_limits<std::int32_t>::max() / 2) return {};
  for (std::int64_t step = first * width;; step += batch_size) {
    const std::vector<RecordedStep> batch = reader.steps(step, batch_size);
    for (std::size_t start = 0; start < batch.size(); start += width) {
      const std::size_t end = std::min<std::size_t>(start + width, batch.size());
      stream.real(static_cast<double>(step + end - 1) * reader.header().time_step);
      stream.real(batch[end - 1].energy);
      stream.real(std::count_if(batch.begin() + start, batch.begin() + end,
                                [](const RecordedStep& report) { return report.converged == 0; }));
      for (const auto field : {&RecordedStep::residual, &RecordedStep::iterations,
                               &RecordedStep::max_penetration, &RecordedStep::contacts}) {
        double worst = 0;
        for (std::size_t at = start; at < end; ++at) worst = std::max(worst, batch[at].*field);
        stream.real(worst);
      }
    }
    if (batch.size() < batch_size) return stream.take();
  }
}

std::string track_resource(RecordingReader& reader, std::uint32_t id, std::int64_t first) {
  constexpr double absent = std::numeric_limits<double>::quiet_NaN();
  constexpr std::size_t cost_of_a_frame = 200;
  Stream stream;
  const std::int64_t count = reader.frame_count();
  std::size_t read = 0;
  for (std::int64_t index = first; index < count && read < most_bodies_read; ++index) {
    const RecordedFrame frame = reader.frame(index, {.motion = true});
    read += frame.body_count + cost_of_a_frame;
    for (const DeformedBody& body : frame.deformed) read += body.positions.size();
    const std::optional<std::size_t> body = frame.index_of(id);
    for (const auto* vectors :
         {&frame.positions, &frame.velocities, &frame.angular_velocities, &frame.contact_forces}) {
      for (int axis = 0; axis < 3; ++axis) stream.real(body ? (*vectors)[*body][axis] : absent);
    }
  }
  return stream.take();
}

}  // namespace stiction::viewer
