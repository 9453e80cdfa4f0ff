#include "io/recording/reader.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <span>
#include <system_error>
#include <thread>
#include <type_traits>
#include <utility>

#include "base/errors.hpp"
#include "io/recording/header_checksum.hpp"
#include "io/recording/page_scan.hpp"
#include "io/wording.hpp"

namespace stiction {
namespace {

namespace layout = recording_format;

const std::filesystem::path& existing(const std::filesystem::path& file) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(file, error)) {
    refuse("{}: there is no such file. `stiction run SCENE` makes a recording.", file.string());
  }
  return file;
}

std::int64_t single_integer(sql::Database& database, const char* query) {
  sql::Statement statement(database, query);
  return statement.next() ? statement.integer(0) : 0;
}

FrameInfo frame_info_in(const sql::Database& database, const sql::Statement& row,
                        double time_step) {
  if (row.integer(1) < 0 || row.real(2) != static_cast<double>(row.integer(1)) * time_step) {
    database.refuse_as_damaged("a frame's time is not that of its step");
  }
  return {row.integer(0), row.integer(1), row.real(2), static_cast<std::size_t>(row.integer(3)),
          row.integer(4)};
}

template <class Item, class Test>
bool all(const std::vector<Item>& items, const Test& test) {
  return std::all_of(items.begin(), items.end(), test);
}

template <class Item>
std::vector<Item> items_in(std::span<const std::byte> bytes) {
  std::vector<Item> items(bytes.size() / sizeof(Item));
  if (!items.empty()) std::memcpy(static_cast<void*>(items.data()), bytes.data(), bytes.size());
  return items;
}

bool finite_point(const Vec3& point) { return is_finite(point); }

}  // namespace

bool looks_like_recording(const std::filesystem::path& file) {
  try {
    sql::Database database(file, file.string(), sql::Access::read);
    return single_integer(database, "PRAGMA application_id") == layout::application_id;
  } catch (const Error&) {
    return false;
  }
}

RecordingReader::RecordingReader(const std::filesystem::path& file, sql::Access access)
    : file_(existing(file)), database_(file, file.string(), access) {
  check_format();
  if (access == sql::Access::salvage) scan_ = std::make_unique<PageScan>(file);
  read_header();
  if (scan_) {
    take_stock();
    return;
  }
  expect(header_is_whole(), "the list of bodies");
  // One statement, since a run may add frames at any time.
  expect(single_integer(database_,
                        "SELECT (SELECT max(frame) FROM frames) = "
                        "(SELECT max(key) FROM arrays WHERE name = 'frame_info')") != 0 &&
             frame_count() > 0,
         "the list of frames");
}

RecordingReader::~RecordingReader() = default;

void RecordingReader::expect(bool truth, std::string_view what) const {
  if (!truth) database_.refuse_as_damaged(fmt::format("a fault in {}", what));
}

void RecordingReader::expect_whole(bool truth, layout::Array array, std::int64_t key) const {
  if (!truth) database_.refuse_as_damaged(fmt::format("{} {} fails its checksum", array.name, key));
}

template <class Item>
std::vector<Item> RecordingReader::read(layout::Array array, std::int64_t key) {
  if (!scan_) return look_up<Item>(array, key);
  if (!scan_->has(array, key)) return {};
  const std::string bytes = scan_->read(array, key).value_or("");
  expect_whole(!bytes.empty() && bytes.size() % sizeof(Item) == 0, array, key);
  return items_in<Item>(std::as_bytes(std::span(bytes)));
}

template <class Item>
std::vector<Item> RecordingReader::look_up(layout::Array array, std::int64_t key) {
  // A damaged index can lead to another array's row, so the row's own name and key must agree.
  sql::Statement row(database_,
                     "SELECT crc, data FROM arrays WHERE rowid = (SELECT rowid FROM arrays WHERE "
                     "name = ?1 AND key = ?2) AND +name = ?1 AND +key = ?2 AND type = ?3");
  if (!row.with(array.name, key, array.type).next()) return {};
  const std::span<const std::byte> bytes = row.blob(1);
  expect_whole(layout::checksum(bytes) == row.integer(0) && bytes.size() % sizeof(Item) == 0, array,
               key);
  return items_in<Item>(bytes);
}

void RecordingReader::check_format() {
  if (single_integer(database_, "PRAGMA application_id") != layout::application_id) {
    refuse("{}: this is not a recording. `stiction run SCENE` makes one.", database_.name());
  }
  const std::int64_t version = single_integer(database_, "PRAGMA user_version");
  expect(version > 0, "its version");
  if (version > layout::version) {
    refuse("{}: its format is version {}, and this program reads up to {}. Use a newer stiction.",
           database_.name(), version, layout::version);
  }
}

std::optional<std::string> RecordingReader::run_text(std::string_view key) {
  // With the plus, SQLite scans the keys and reads no other value, which might be damaged.
  sql::Statement row(database_, "SELECT value FROM run WHERE +key = ?");
  if (!row.with(key).next()) return std::nullopt;
  return row.text(0);
}

std::vector<std::string> RecordingReader::list(std::string_view name) {
  std::vector<std::string> items;
  sql::Statement row(database_, "SELECT item FROM lists WHERE list = ? ORDER BY rowid");
  for (row.with(name); row.next();) items.push_back(row.text(0));
  return items;
}

void RecordingReader::read_header() {
  for (sql::Statement row(database_,
                          "SELECT key, value FROM run WHERE +key NOT IN ('summary', 'scene_text')");
       row.next();) {
    const std::string key = row.text(0);
    if (key == "scene") header_.scene = row.text(1);
    if (key == "method") header_.method = row.text(1);
    if (key == "time_step") header_.time_step = row.real(1);
    if (key == "planned_steps") header_.planned_steps = row.integer(1);
    if (key == "device") header_.on_gpu = row.text(1) == "cuda";
    if (key == "has_contacts") header_.has_contacts = row.integer(1) != 0;
  }
  expect(header_.time_step > 0 && std::isfinite(header_.time_step), "the time step");
  header_.joints = list("joints");
  header_.sinks = list("sinks");
  header_.warnings = list("warnings");
  read_shapes();
  read_kinds();
}

bool RecordingReader::header_is_whole() {
  return header_checksum(header_) ==
         single_integer(database_, "SELECT value FROM run WHERE +key = 'header_crc'");
}

void RecordingReader::read_shapes() {
  sql::Statement row(database_, "SELECT shape, radius, solid FROM shapes ORDER BY shape");
  while (row.next()) {
    const std::int64_t key = row.integer(0);
    RecordedShape shape{{read<Vec3>(layout::vertices, key),
                         read<std::array<std::uint32_t, 3>>(layout::triangles, key)},
                        read<RecordedPlane>(layout::planes, key),
                        row.real(1),
                        row.integer(2) != 0,
                        read<IndexTetrahedron>(layout::tie_corners, key),
                        read<std::array<double, 4>>(layout::tie_weights, key),
                        read<IndexTetrahedron>(layout::tetrahedra, key)};
    const std::size_t own = vertex_counts_.emplace_back(shape.count_vertices());
    const auto tied = [&](const IndexTetrahedron& t) {
      return std::max({t[0], t[1], t[2], t[3]}) < own;
    };
    const auto finite_sum = [](const auto& w) { return std::isfinite(w[0] + w[1] + w[2] + w[3]); };
    expect(shape.tie_weights.size() == shape.tie_corners.size() &&
               (!shape.deforms() || shape.tie_corners.size() == shape.mesh.vertices.size()) &&
               all(shape.tie_corners, tied) && all(shape.tie_weights, finite_sum),
           "a shape that deforms");
    const auto in_range = [&](const std::array<std::uint32_t, 3>& corners) {
      return std::max({corners[0], corners[1], corners[2]}) < shape.mesh.vertices.size();
    };
    const auto finite_plane = [](const RecordedPlane& plane) {
      return is_finite(plane.point) && is_finite(plane.normal);
    };
    expect(std::cmp_equal(key, header_.shapes.size()) && std::isfinite(shape.radius) &&
               !(shape.mesh.triangles.empty() && shape.planes.empty()) &&
               all(shape.mesh.triangles, in_range) && all(shape.mesh.vertices, finite_point) &&
               all(shape.planes, finite_plane),
           "a shape");
    header_.shapes.push_back(std::move(shape));
  }
}

void RecordingReader::read_kinds() {
  sql::Statement row(database_, "SELECT name, type, shape, mass, copied FROM kinds ORDER BY kind");
  while (row.next()) {
    const auto* type = std::find(layout::body_types.begin(), layout::body_types.end(), row.text(1));
    const auto shape = static_cast<std::uint32_t>(row.integer(2));
    expect(type != layout::body_types.end() && shape < header_.shapes.size(), "the list of bodies");
    header_.kinds.push_back({row.text(0), static_cast<BodyType>(type - layout::body_types.begin()),
                             shape, row.real(3), row.integer(4) != 0});
  }
}

RunState RecordingReader::state() {
  // A run is always inside a transaction, but for the moment between one and the next.
  for (int look = 0; look < 3; ++look) {
    const std::optional<std::string> stored = run_text("state");
    for (const RunState ended : {RunState::finished, RunState::stopped, RunState::failed}) {
      if (stored == run_state_name(ended)) return ended;
    }
    if (database_.is_being_written()) return RunState::running;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return RunState::killed;
}

std::optional<std::string> RecordingReader::summary() {
  if (summary_is_lost_) return std::nullopt;
  return checked_text("summary");
}

std::optional<std::string> RecordingReader::checked_text(const std::string& key) {
  // One statement, since a run may replace both rows at any time.
  sql::Statement row(database_,
                     "SELECT value, (SELECT value FROM run WHERE +key = ?1 || '_crc') FROM run "
                     "WHERE +key = ?1");
  if (!row.with(key).next()) return std::nullopt;
  expect(layout::checksum(row.blob(0)) == row.integer(1), "its " + key);
  return row.text(0);
}

std::int64_t RecordingReader::resumptions() {
  return single_integer(database_, "SELECT value FROM run WHERE +key = 'resumptions'");
}

std::int64_t RecordingReader::frame_count() {
  return scan_ ? std::ssize(kept_frames_) : listed_frames();
}

std::int64_t RecordingReader::listed_frames() {
  return single_integer(database_, "SELECT max(frame) + 1 FROM frames");
}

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
             all(frame.bodies, known) &&
             all(frame.scales, [](double scale) { return scale > 0 && std::isfinite(scale); }),
         "a frame's bodies");
  expect(frame.positions.size() == count && frame.orientations.size() == count &&
             all(frame.positions, finite_point) &&
             all(frame.orientations, [](const Quat& q) { return q.w * q.w + dot(q.v, q.v) < 2; }),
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
  expect(all(frame.deformed, [](const auto& one) { return all(one.positions, finite_point); }),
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
  expect(frame.contacts.size() == frame.contact_pairs.size() && all(frame.contact_pairs, in_range),
         "a frame's contacts");
}

void RecordingReader::read_forces(RecordedFrame& frame) {
  frame.pair_forces = read<RecordedPairForce>(layout::pair_forces, frame);
  frame.pin_forces = read<Vec3>(layout::pin_forces, frame);
  const auto in_range = [&](const RecordedPairForce& pair) {
    return pair.a >= 0 && pair.a < pair.b && pair.b < static_cast<double>(header_.kinds.size());
  };
  expect(all(frame.pair_forces, in_range) &&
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

std::int64_t RecordingReader::report_count() {
  if (scan_) return kept_steps_;
  sql::Statement row(database_,
                     "SELECT key + length(data) / ? FROM arrays WHERE name = ? ORDER BY key DESC");
  return row.with(std::int64_t{sizeof(RecordedStep)}, layout::steps.name).next() ? row.integer(0)
                                                                                 : 0;
}

std::vector<RecordedStep> RecordingReader::steps(std::int64_t first, std::size_t most) {
  const std::int64_t end = scan_ ? kept_steps_ : std::max(frame_info(-1).step + 1, report_count());
  std::int64_t key = 0;
  if (!scan_) {
    sql::Statement row(database_, "SELECT max(key) FROM arrays WHERE name = ? AND key <= ?");
    if (row.with(layout::steps.name, first).next()) key = row.integer(0);
  }
  std::vector<RecordedStep> found;
  while (found.size() < most && key < std::max<std::int64_t>(end, 1)) {
    const std::vector<RecordedStep> batch = read<RecordedStep>(layout::steps, key);
    expect(!batch.empty(), "the reports of the steps");
    for (const RecordedStep& step : batch) {
      if (key++ >= first && found.size() < most) found.push_back(step);
    }
  }
  return found;
}

SceneArchive RecordingReader::scene() {
  SceneArchive archive{checked_text("scene_text").value_or("")};
  expect(!archive.text.empty(), "the scene");
  sql::Statement row(database_, "SELECT name, crc, data FROM files");
  while (row.next()) {
    expect(layout::checksum(row.blob(2)) == row.integer(1), "the scene's files");
    archive.files[row.text(0)] = row.text(2);
  }
  return archive;
}

std::optional<Checkpoint> RecordingReader::checkpoint() {
  Checkpoint checkpoint;
  // Never from a scan of the pages, among which lie the remains of older checkpoints.
  const auto append = [&](layout::Array array, std::int64_t key, std::string& text) {
    const std::vector<char> piece = look_up<char>(array, key);
    expect(!piece.empty(), "the checkpoint");
    text.append(piece.begin(), piece.end());
  };
  // While a row is open, no run can replace the checkpoint.
  sql::Statement row(database_, "SELECT key FROM arrays WHERE name = ? ORDER BY key");
  for (row.with(layout::checkpoint.name); row.next();) {
    if (checkpoint.totals.empty()) append(layout::totals, 0, checkpoint.totals);
    append(layout::checkpoint, row.integer(0), checkpoint.state);
  }
  if (checkpoint.state.empty()) return std::nullopt;
  return checkpoint;
}

}  // namespace stiction
