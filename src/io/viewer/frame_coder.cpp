#include "io/viewer/frame_coder.hpp"

#include <algorithm>

#include "io/quantile.hpp"
#include "io/viewer/surfaces.hpp"

namespace stiction::viewer {
namespace {

constexpr int full_bits = 24;
/// A heavy body and a light one share the step of their forces.
constexpr int full_vector_bits = 36;

double half_width(const RecordedShape& shape) {
  if (shape.mesh.vertices.empty()) return infinity;
  const Vec3 size = bounds_of(shape.mesh.vertices).size();
  return std::max(std::min({size.x, size.y, size.z}), largest(size) / 16) / 2;
}

}  // namespace

FrameCoder::FrameCoder(const RecordingHeader& header, const Precision& precision)
    : header_(header), precision_(precision) {
  for (const RecordedShape& shape : header.shapes) half_widths_.push_back(half_width(shape));
}

void FrameCoder::match_bodies(const RecordedFrame& frame, bool key) {
  if (key) bodies_.clear();
  earlier_.clear();
  grades_.clear();
  std::size_t at = 0;
  for (const RecordedBody& body : frame.bodies) {
    while (at < bodies_.size() && bodies_[at].id < body.id) ++at;
    const bool found = at < bodies_.size() && bodies_[at].id == body.id;
    earlier_.push_back(found ? static_cast<std::int64_t>(at) : -1);
    const RecordedKind& kind = header_.kinds[body.kind];
    const bool crowded =
        frame.body_count > most_bodies_in_full && kind.copied && kind.type == BodyType::rigid;
    const bool round = header_.shapes[kind.shape].radius > 0;
    grades_.push_back(!crowded ? full : round ? crowd_of_spheres : crowd);
  }
  bodies_ = frame.bodies;
}

FrameCoder::Steps FrameCoder::position_steps() const {
  Steps widths{infinity, infinity, infinity};
  for (std::size_t body = 0; body < bodies_.size(); ++body) {
    double& width = widths[grades_[body]];
    width = std::min(width, half_widths_[header_.kinds[bodies_[body].kind].shape]);
  }
  // Planes have no width to go by.
  if (widths[full] == infinity) widths[full] = std::min({widths[1], widths[2], 1.0});
  return {step_for(widths[full], full_bits), step_for(widths[crowd], precision_.position),
          step_for(widths[crowd_of_spheres], precision_.position)};
}

FrameCoder::Steps FrameCoder::vector_steps(const std::vector<Vec3>& vectors, double share,
                                           int bits) const {
  double longest = 0;
  std::vector<double> lengths;
  for (std::size_t body = 0; body < vectors.size(); ++body) {
    const double length = norm(vectors[body]);
    if (grades_[body] == full) {
      longest = std::max(longest, length);
    } else if (length > 0) {
      lengths.push_back(length);
    }
  }
  constexpr double negligible = 1e-30;
  const double coarse = step_for(std::max(quantile(lengths, share), negligible), bits);
  return {step_for(std::max(longest, negligible), full_vector_bits), coarse, coarse};
}

template <class At>
void FrameCoder::write_column(const Steps& steps, Guess guess, const At& at) {
  if (next_column_ == columns_.size()) columns_.emplace_back();
  Column& before = columns_[next_column_++];
  Column now{std::vector<double>(bodies_.size()), std::vector<double>(bodies_.size())};
  for (const double step : steps) stream_.real(step);
  for (std::size_t body = 0; body < bodies_.size(); ++body) {
    const double step = steps[grades_[body]];
    if (step == 0) continue;
    const std::int64_t from = earlier_[body];
    const double guessed = from < 0 ? 0 : before.values[from] + before.changes[from];
    const double count = in_steps(at(body), step);
    stream_.integer(count - in_steps(guessed, step));
    now.values[body] = count * step;
    if (guess == Guess::last_change && from >= 0) {
      now.changes[body] = now.values[body] - before.values[from];
    }
  }
  before = std::move(now);
}

void FrameCoder::write_vectors(const std::vector<Vec3>& vectors, const Steps& steps, Guess guess) {
  for (int axis = 0; axis < 3; ++axis) {
    write_column(steps, guess, [&](std::size_t body) { return vectors[body][axis]; });
  }
}

std::string FrameCoder::code(const RecordedFrame& frame, bool key) {
  match_bodies(frame, key);
  stream_ = {};
  next_column_ = 0;
  const std::size_t count = bodies_.size();
  stream_.integer(key ? 1 : 0);
  stream_.integer(count);
  stream_.differences(count, [&](std::size_t body) { return bodies_[body].id; });
  stream_.differences(count, [&](std::size_t body) { return bodies_[body].kind; });
  stream_.differences(count, [&](std::size_t body) { return bodies_[body].copy; });
  stream_.differences(count, [&](std::size_t body) { return grades_[body]; });

  const double fine = step_for(1, full_bits);
  write_column({fine, 0x1p-16, 0x1p-16}, Guess::last_value,
               [&](std::size_t body) { return frame.scale(body) - 1; });
  write_vectors(frame.positions, position_steps(), Guess::last_change);
  for (int part = 0; part < 4; ++part) {
    write_column({fine, step_for(1, precision_.orientation), 0}, Guess::last_change,
                 [&](std::size_t body) {
                   const Quat& turn = frame.orientations[body];
                   return part == 3 ? turn.w : turn.v[part];
                 });
  }
  // Once a crowd has come to rest, its speeds are noise, and not worth a finer step.
  Steps speeds = vector_steps(frame.velocities, 0.9, precision_.velocity);
  crowd_speed_step_ = std::max(crowd_speed_step_, speeds[crowd]);
  speeds[crowd] = speeds[crowd_of_spheres] = crowd_speed_step_;
  write_vectors(frame.velocities, speeds, Guess::last_value);
  Steps spins = vector_steps(frame.angular_velocities, 0.9, precision_.velocity);
  if (!precision_.spin) spins[crowd] = spins[crowd_of_spheres] = 0;
  write_vectors(frame.angular_velocities, spins, Guess::last_value);
  write_vectors(frame.contact_forces, vector_steps(frame.contact_forces, 0.5, precision_.force),
                Guess::last_value);
  write_surfaces(header_, frame, precision_.surface, stream_);
  return stream_.take();
}

std::string FrameCoder::code_contacts(const RecordedFrame& frame) const {
  std::vector<std::size_t> loaded;
  std::vector<double> forces;
  std::vector<double> arms;
  for (std::size_t at = 0; at < frame.contacts.size(); ++at) {
    const RecordedContact& contact = frame.contacts[at];
    const double arm = norm(widened(contact.arm));
    if (!(contact.normal_force > 0) || std::isnan(arm)) continue;
    loaded.push_back(at);
    forces.push_back(contact.normal_force);
    arms.push_back(arm);
  }
  const bool crowded = frame.body_count > most_bodies_in_full;
  const double arm_step = step_for(quantile(arms, 0.1), crowded ? precision_.position : 12);
  const double force_step = step_for(quantile(forces, 0.5), crowded ? precision_.force : full_bits);
  const auto contact = [&](std::size_t at) -> auto& { return frame.contacts[loaded[at]]; };

  Stream stream;
  const std::size_t count = loaded.size();
  stream.integer(count);
  for (const int side : {0, 1}) {
    stream.differences(count,
                       [&](std::size_t at) { return frame.contact_pairs[loaded[at]][side]; });
  }
  for (const int axis : {0, 1, 2}) {
    stream.rounded(count, arm_step, [&](std::size_t at) { return contact(at).arm[axis]; });
  }
  stream.rounded(count, force_step, [&](std::size_t at) { return contact(at).normal_force; });
  stream.rounded(count, force_step,
                 [&](std::size_t at) { return norm(widened(contact(at).friction_force)); });
  stream.rounded(count, 1, [&](std::size_t at) { return contact(at).slip_speed > 0 ? 1 : 0; });
  return stream.take();
}

}  // namespace stiction::viewer
