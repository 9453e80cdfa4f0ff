#include "io/recording/reader.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <system_error>
#include <thread>
#include <utility>

#include "base/errors.hpp"
#include "io/recording/header_checksum.hpp"
#include "io/recording/page_scan.hpp"
#include "io/recording/reader_arrays.hpp"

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
               all_pass(shape.tie_corners, tied) && all_pass(shape.tie_weights, finite_sum),
           "a shape that deforms");
    const auto in_range = [&](const std::array<std::uint32_t, 3>& corners) {
      return std::max({corners[0], corners[1], corners[2]}) < shape.mesh.vertices.size();
    };
    const auto finite_plane = [](const RecordedPlane& plane) {
      return is_finite(plane.point) && is_finite(plane.normal);
    };
    expect(std::cmp_equal(key, header_.shapes.size()) && std::isfinite(shape.radius) &&
               !(shape.mesh.triangles.empty() && shape.planes.empty()) &&
               all_pass(shape.mesh.triangles, in_range) &&
               all_pass(shape.mesh.vertices, finite_point) && all_pass(shape.planes, finite_plane),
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
