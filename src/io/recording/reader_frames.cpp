// The part of the reader that reads frames.
#include <algorithm>
#include <cmath>
#include <span>
#include <type_traits>
#include <utility>

#include "base/errors.hpp"
#include "io/recording/reader_arrays.hpp"
#include "io/wording.hpp"

namespace stiction {
namespace {

namespace layout = recording_format;

FrameInfo frame_info_in(const sql::Database& database, const sql::Statement& row,
                        double time_step) {
  if (row.integer(1) < 0 || row.real(2) != static_cast<double>(row.integer(1)) * time_step) {
    database.refuse_as_damaged("a frame's time is not that of its step");
  }
  return {row.integer(0), row.integer(1), row.real(2), static_cast<std::size_t>(row.integer(3)),
          row.integer(4)};
}

}  // namespace

std::vector<FrameInfo> RecordingReader::frame_infos(std::int64_t first) {
  std::vector<FrameInfo> infos;
  if (scan_) {
    for (; first < frame_count(); ++first) infos.push_back(frame_info(first));
    return infos;
  }
  sql::Statement row(database_,
                     "SELECT frame, step, time, bodies, roster FROM frames WHERE frame >= ? "
                     "ORDER BY frame");
  for (row.with(first); row.next();) {
    infos.push_back(frame_info_in(database_, row, header_.time_step));
    expect(std::cmp_equal(infos.back().index - first, infos.size() - 1), "the list of frames");
  }
  return infos;
}

FrameInfo RecordingReader::frame_info(std::int64_t index) {
  const std::int64_t count = frame_count();
  if (index >= count || index < -count) {
    refuse("{}: there is no frame {}. It has {}: 0 to {}, and -1 is the last.", database_.name(),
           index, counted(count, "frame"), count - 1);
  }
  if (index < 0) index += count;
  if (scan_) {
    const std::vector<std::int64_t> items = frame_items(index);
    return {index, items[layout::item_step],
            static_cast<double>(items[layout::item_step]) * header_.time_step,
            static_cast<std::size_t>(items[layout::item_bodies]), items[layout::item_roster]};
  }
  sql::Statement row(database_,
                     "SELECT frame, step, time, bodies, roster FROM frames WHERE frame = ?");
  expect(row.with(index).next(), "the list of frames");
  return frame_info_in(database_, row, header_.time_step);
}

std::vector<std::int64_t> RecordingReader::frame_items(std::int64_t index) {
  std::vector<std::int64_t> items = read<std::int64_t>(layout::frame_info, stored_number(index));
  expect(items.size() >= layout::frame_items, "the list of frames");
  return items;
}

RecordedFrame RecordingReader::frame(std::int64_t index, const FrameParts& parts) {
  RecordedFrame frame{frame_info(index)};
  const std::vector<std::int64_t> items = frame_items(frame.index);
  const auto expect_item = [&](layout::FrameItem item, auto found) {
    expect(std::cmp_equal(found, items[item]), "a frame's arrays");
  };
  expect_item(layout::item_step, frame.step);
  expect_item(layout::item_roster, frame.roster);
  if (parts.poses || parts.contacts || parts.forces) {
    read_poses(frame);
    expect_item(layout::item_scales, frame.scales.size());
    read_deformed(frame, parts.motion);
  }
  if (parts.contacts) {
    read_contacts(frame);
    expect_item(layout::item_contacts, frame.contacts.size());
  }
  if (parts.forces) {
    read_forces(frame);
    expect_item(layout::item_pair_forces, frame.pair_forces.size());
    expect_item(layout::item_pin_forces, frame.pin_forces.size());
  }
  if (parts.motion) {
    frame.velocities = body_vectors(layout::velocities, frame);
    frame.angular_velocities = body_vectors(layout::angular_velocities, frame);
    frame.contact_forces = body_vectors(layout::contact_forces, frame);
  }
  if (parts.mechanism) {
    frame.joints = read<RecordedJoint>(layout::joints, frame);
    frame.sinks = read<RecordedSink>(layout::sinks, frame);
    expect(frame.joints.size() == header_.joints.size(), "a frame's joints");
    expect(frame.sinks.size() == header_.sinks.size(), "a frame's sinks");
  }
  return frame;
}

void RecordingReader::read_poses(RecordedFrame& frame) {
  frame.bodies = read<RecordedBody>(layout::bodies, frame.roster);
  frame.scales = read<double>(layout::scales, frame.roster);
  frame.positions = read<Vec3>(layout::positions, frame);
  frame.orientations = read<Quat>(layout::orientations, frame);
  const std::size_t count = frame.body_count;
  const auto known = [&](const RecordedBody& body) { return body.kind < header_.kinds.size(); };
  expect(frame.bodies.size() == count && (frame.scales.empty() || frame.scales.size() == count) &&
             all_pass(frame.bodies, known) &&
             all_pass(frame.scales, [](double scale) { return scale > 0 && std::isfinite(scale); }),
         "a frame's bodies");
  expect(
      frame.positions.size() == count && frame.orientations.size() == count &&
          all_pass(frame.positions, finite_point) &&
          all_pass(frame.orientations, [](const Quat& q) { return q.w * q.w + dot(q.v, q.v) < 2; }),
      "a frame's poses");
}

void RecordingReader::read_deformed(RecordedFrame& frame, bool with_motion) {
  const auto shape = [&](std::size_t body) { return header_.kinds[frame.bodies[body].kind].shape; };
  for (std::uint32_t body = 0; body < frame.body_count; ++body) {
    if (header_.shapes[shape(body)].deforms()) frame.deformed.push_back({body});
  }
  if (frame.deformed.empty()) return;
  const auto share_out = [&]<class Item>(layout::Array array,
                                         std::vector<Item> DeformedBody::*member) {
    const std::vector<Item> items = read<Item>(array, frame);
    std::span<const Item> left(items);
    for (DeformedBody& one : frame.deformed) {
      const std::size_t count = std::is_same_v<Item, RecordedMeasures>
                                    ? header_.shapes[shape(one.body)].element_count()
                                    : vertex_counts_[shape(one.body)];
      expect(count <= left.size(), "a frame's vertices or elements");
      const std::span<const Item> own = left.first(count);
      (one.*member).assign(own.begin(), own.end());
      left = left.subspan(count);
    }
    expect(left.empty(), "a frame's vertices or elements");
  };
  share_out(layout::vertex_positions, &DeformedBody::positions);
  expect(all_pass(frame.deformed,
                  [](const auto& one) { return all_pass(one.positions, finite_point); }),
         "a frame's vertices");
  if (!with_motion) return;
  share_out(layout::vertex_velocities, &DeformedBody::velocities);
  share_out(layout::element_measures, &DeformedBody::measures);
}

void RecordingReader::read_contacts(RecordedFrame& frame) {
  frame.contact_pairs = read<std::array<std::uint32_t, 2>>(layout::contact_pairs, frame);
  frame.contacts = read<RecordedContact>(layout::contacts, frame);
  const auto in_range = [&](const std::array<std::uint32_t, 2>& pair) {
    return std::max(pair[0], pair[1]) < frame.body_count;
  };
  expect(frame.contacts.size() == frame.contact_pairs.size() &&
             all_pass(frame.contact_pairs, in_range),
         "a frame's contacts");
}

void RecordingReader::read_forces(RecordedFrame& frame) {
  frame.pair_forces = read<RecordedPairForce>(layout::pair_forces, frame);
  frame.pin_forces = read<Vec3>(layout::pin_forces, frame);
  const auto in_range = [&](const RecordedPairForce& pair) {
    return pair.a >= 0 && pair.a < pair.b && pair.b < static_cast<double>(header_.kinds.size());
  };
  expect(all_pass(frame.pair_forces, in_range) &&
             (frame.pin_forces.empty() || frame.pin_forces.size() == frame.deformed.size()),
         "a frame's forces");
}

std::vector<Vec3> RecordingReader::body_vectors(layout::Array array, const FrameInfo& frame) {
  std::vector<Vec3> vectors = read<Vec3>(array, frame);
  if (vectors.empty()) {
    const auto singles = read<std::array<float, 3>>(layout::in_single(array), frame);
    vectors.resize(singles.size());
    std::transform(singles.begin(), singles.end(), vectors.begin(), widened);
  }
  expect(vectors.size() == frame.body_count, "a frame's velocities or forces");
  return vectors;
}

}  // namespace stiction
