#include "io/run/disk_need.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <system_error>

#include "io/recording/contents.hpp"
#include "io/recording/format.hpp"
#include "simulation/memory_need.hpp"

namespace stiction {
namespace {

constexpr double contacts_of_a_body = 3;  // In a pile, each being shared by two.
constexpr double empty_tables = 200e3;
constexpr double rows_of_a_frame = 700;

/// Bytes that may yet be written to the file.
double room_for(const std::filesystem::path& recording, bool is_new) {
  std::error_code error;
  const std::filesystem::path file = std::filesystem::absolute(recording, error);
  auto room = static_cast<double>(std::filesystem::space(file.parent_path(), error).available);
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  const double present = error ? 0 : static_cast<double>(size);
  if (is_new) room += present;
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0) {
    room = std::min(room, static_cast<double>(limit.rlim_cur) - (is_new ? 0 : present));
  }
  return std::max(room, 0.0);
}

}  // namespace

double recording_size(const Scene& scene, const Model& model, const StateData& state, double time) {
  const double now = static_cast<double>(state.steps) * model.time_step;
  const auto bodies_at = [&](double when) {
    auto count = static_cast<double>(state.body_count());
    for (std::size_t kind = 0; kind < model.kinds.size(); ++kind) {
      count += copies_to_come(model, state, kind, when);
    }
    return count;
  };
  const auto vertices = static_cast<double>(state.vertex_positions.size());
  double elements = 0;
  for (const SoftBody& soft : model.soft_bodies) {
    elements += static_cast<double>(soft.element_count());
  }
  constexpr int samples = 16;
  double frame = rows_of_a_frame + 36 * vertices + 8 * elements +
                 static_cast<double>(sizeof(RecordedJoint) * model.joints.size());
  for (int sample = 0; sample < samples; ++sample) {
    const double bodies = bodies_at(now + (time - now) * (sample + 0.5) / samples);
    const double each = (bodies > recording_format::most_bodies_in_double ? 92 : 128) +
                        (scene.record_contacts ? 52 * contacts_of_a_body : 0);
    frame += each * bodies / samples;
  }
  const double steps = std::max(0.0, time - now) / model.time_step;
  const double frames = 1 + steps * std::min(1.0, model.time_step * scene.frame_rate);
  const double checkpoint =
      bodies_at(time) * (152 + sizeof(PastContact) * contacts_of_a_body) + 48 * vertices;
  // A mesh is stored as it is drawn, and again as the scene's file.
  const double shapes = 16 * elements + 48 * vertices + 2 * 24 * mesh_triangles(model);
  const double start = state.steps == 0 ? empty_tables + shapes : 0;
  // A checkpoint is written before the last one is dropped.
  return start + frames * frame + steps * sizeof(RecordedStep) + 2 * checkpoint;
}

std::string disk_warning(const Scene& scene, const Model& model, const StateData& state,
                         const std::filesystem::path& recording) {
  const double room = room_for(recording, state.steps == 0);
  const double need = recording_size(scene, model, state, scene.duration);
  if (need <= room) return {};
  double fits = static_cast<double>(state.steps) * model.time_step;
  double too_late = scene.duration;
  for (int halvings = 0; halvings < 50; ++halvings) {
    const double middle = (fits + too_late) / 2;
    (recording_size(scene, model, state, middle) <= room ? fits : too_late) = middle;
  }
  return fmt::format(
      "{} may need {} of disk, and there is room for {}, or about {:.2g} s of {:g}. Free some "
      "space, or lower frame_rate or duration.",
      recording.string(), rough_size_text(need), rough_size_text(room), fits, scene.duration);
}

}  // namespace stiction
