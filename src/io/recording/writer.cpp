#include "io/recording/writer.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include "base/errors.hpp"
#include "io/recording/header_checksum.hpp"
#include "io/recording/reader.hpp"
#include "io/staged_file.hpp"

namespace stiction {
namespace {

namespace fs = std::filesystem;
namespace layout = recording_format;

constexpr std::size_t steps_in_a_batch = 4096;
constexpr std::size_t bytes_in_a_checkpoint_piece = 1U << 24U;

// A rollback journal, unlike a write-ahead log, leaves every commit in the one file, works on
// network drives and writes a new page once. With no spill, readers wait only during a commit.
// With no syncing, a commit outlives the process but not a power cut. Without wiping, the pages of
// an old checkpoint are freed with no write.
constexpr const char* write_settings =
    "PRAGMA page_size = 16384; PRAGMA synchronous = OFF; PRAGMA cache_spill = OFF; "
    "PRAGMA secure_delete = OFF";

sql::Database open_for_writing(const fs::path& file, const std::string& name, bool fresh) {
  sql::Database database(file, name, sql::Access::write);
  database.execute(write_settings);
  if (fresh) database.execute("PRAGMA journal_mode = OFF");
  database.execute("BEGIN IMMEDIATE");
  if (fresh) {
    database.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; {}",
                                 layout::application_id, layout::version, layout::tables)
                         .c_str());
  }
  return database;
}

bool has_live_run(const fs::path& file) {
  try {
    return RecordingReader(file).state() == RunState::running;
  } catch (const Error&) {
    return false;
  }
}

RecordingLock lock_to_replace(const fs::path& file) {
  std::error_code error;
  if (!fs::exists(file, error)) return RecordingLock(file);
  if (!fs::is_regular_file(file, error) ||
      (file.extension() != ".stiction" && fs::file_size(file, error) > 0 &&
       !looks_like_recording(file))) {
    refuse("{}: this is not a recording, so it is not replaced. Choose another name.",
           file.string());
  }
  RecordingLock lock(file);
  if (has_live_run(file)) refuse_as_busy(file);
  return lock;
}

template <class Item>
std::vector<Item> joined(const RecordedFrame& frame, std::vector<Item> DeformedBody::*member) {
  std::vector<Item> all;
  for (const DeformedBody& body : frame.deformed) {
    all.insert(all.end(), (body.*member).begin(), (body.*member).end());
  }
  return all;
}

std::int64_t as_integer(std::size_t count) { return static_cast<std::int64_t>(count); }

}  // namespace

RecordingWriter::Connection::Connection(const fs::path& file, const std::string& name, bool fresh)
    : database(open_for_writing(file, name, fresh)),
      insert_array(database, "INSERT INTO arrays VALUES(?, ?, ?, ?, ?)"),
      insert_frame(database, "INSERT INTO frames VALUES(?, ?, ?, ?, ?)") {}

RecordingWriter::RecordingWriter(const fs::path& file, const RecordingStart& start)
    : lock_(lock_to_replace(file)) {
  StagedFile staged(file);
  staged.close();
  connection_.emplace(staged.draft(), file.string(), true);
  write_header(start.header);
  set_checked("scene_text", start.scene.text);
  for (const auto& [name, bytes] : start.scene.files) {
    sql::Statement(connection_->database, "INSERT INTO files VALUES(?, ?, ?)")
        .with(name, layout::checksum(bytes), std::as_bytes(std::span(bytes)))
        .next();
  }
  add_frame(start.frame);
  add_step(start.step);
  commit_or_fail();
  connection_.reset();

  // The journal of a killed run would be played back into the new file.
  std::error_code ignored;
  fs::remove(staged.target().string() + "-journal", ignored);
  staged.publish();
  connection_.emplace(staged.target(), file.string(), false);
}

RecordingWriter::RecordingWriter(const fs::path& file, RecordingLock lock)
    : lock_(std::move(lock)) {
  connection_.emplace(file, file.string(), false);
}

template <class Value>
void RecordingWriter::set(std::string_view key, const Value& value) {
  sql::Statement(connection_->database, "REPLACE INTO run VALUES(?, ?)").with(key, value).next();
}

void RecordingWriter::set_checked(const std::string& key, std::string_view text) {
  set(key, text);
  set(key + "_crc", layout::checksum(text));
}

void RecordingWriter::resume(RecordingReader& earlier, const Resumption& resumption) {
  sql::Database& database = connection_->database;
  // A salvage must not find the rows that were dropped.
  database.execute("PRAGMA secure_delete = ON");
  drop_frames(earlier, resumption.frames);
  drop_steps(earlier, resumption.step + 1);
  database.execute(
      "PRAGMA secure_delete = OFF; DELETE FROM run WHERE key IN ('summary', 'summary_crc')");
  set("program_version", STICTION_VERSION);
  set("state", run_state_name(RunState::running));
  set("resumptions", earlier.resumptions() + 1);
  set("planned_steps", resumption.planned_steps);
  set("device", resumption.on_gpu ? "cuda" : "cpu");
  set_checked("scene_text", resumption.scene_text);
}

void RecordingWriter::drop_frames(RecordingReader& earlier, std::int64_t kept) {
  frames_ = kept;
  // After damage, the next frame starts a roster of its own.
  is_sound([&] {
    RecordedFrame last = earlier.frame(kept - 1);
    roster_ = last.roster;
    roster_bodies_ = std::move(last.bodies);
  });
  if (earlier.frame_count() == kept) return;
  sql::Statement(connection_->database, "DELETE FROM frames WHERE frame >= ?").with(kept).next();
  // The arrays that are keyed by shape all come before the first frame's.
  sql::Statement(connection_->database,
                 "DELETE FROM arrays WHERE key >= ? AND name NOT IN (?, ?, ?) AND "
                 "+rowid > (SELECT rowid FROM arrays WHERE name = ? AND key = 0)")
      .with(kept, layout::steps.name, layout::checkpoint.name, layout::totals.name,
            layout::frame_info.name)
      .next();
}

void RecordingWriter::drop_steps(RecordingReader& earlier, std::int64_t kept) {
  written_steps_ = kept;
  if (earlier.report_count() <= kept) return;
  {
    sql::Statement batch(connection_->database,
                         "SELECT max(key) FROM arrays WHERE name = ? AND key <= ?");
    if (batch.with(layout::steps.name, kept).next()) written_steps_ = batch.integer(0);
  }
  waiting_steps_ = earlier.steps(written_steps_, static_cast<std::size_t>(kept - written_steps_));
  sql::Statement(connection_->database, "DELETE FROM arrays WHERE name = ? AND key >= ?")
      .with(layout::steps.name, written_steps_)
      .next();
}

void RecordingWriter::write_header(const RecordingHeader& header) {
  set("program_version", STICTION_VERSION);
  set("state", run_state_name(RunState::running));
  set("scene", header.scene);
  set("method", header.method);
  set("time_step", header.time_step);
  set("planned_steps", header.planned_steps);
  set("device", header.on_gpu ? "cuda" : "cpu");
  set("has_contacts", std::int64_t{header.has_contacts ? 1 : 0});
  set("header_crc", header_checksum(header));

  sql::Statement item(connection_->database, "INSERT INTO lists VALUES(?, ?)");
  for (const std::string& name : header.joints) item.with("joints", name).next();
  for (const std::string& name : header.sinks) item.with("sinks", name).next();
  for (const std::string& text : header.warnings) item.with("warnings", text).next();
  write(layout::sink_boxes, 0, header.sink_boxes);

  sql::Statement shape_row(connection_->database, "INSERT INTO shapes VALUES(?, ?, ?)");
  std::int64_t key = 0;
  for (const RecordedShape& shape : header.shapes) {
    shape_row.with(key, shape.radius, std::int64_t{shape.solid ? 1 : 0}).next();
    write(layout::vertices, key, shape.mesh.vertices);
    write(layout::triangles, key, shape.mesh.triangles);
    write(layout::tie_corners, key, shape.tie_corners);
    write(layout::tie_weights, key, shape.tie_weights);
    write(layout::tetrahedra, key, shape.tetrahedra);
    write(layout::planes, key++, shape.planes);
  }

  sql::Statement kind_row(connection_->database, "INSERT INTO kinds VALUES(?, ?, ?, ?, ?, ?)");
  key = 0;
  for (const RecordedKind& kind : header.kinds) {
    kind_row
        .with(key++, kind.name, layout::body_types.at(static_cast<std::size_t>(kind.type)),
              std::int64_t{kind.shape}, kind.mass, std::int64_t{kind.copied ? 1 : 0})
        .next();
  }
}

void RecordingWriter::write_bytes(layout::Array array, std::int64_t key,
                                  std::span<const std::byte> bytes) {
  if (bytes.empty()) return;
  connection_->insert_array.with(array.name, key, array.type, layout::checksum(bytes), bytes)
      .next();
}

void RecordingWriter::add_step(const RecordedStep& step) {
  waiting_steps_.push_back(step);
  if (waiting_steps_.size() == steps_in_a_batch) write_steps();
}

void RecordingWriter::write_steps() {
  write(layout::steps, written_steps_, waiting_steps_);
  written_steps_ += as_integer(waiting_steps_.size());
  waiting_steps_.clear();
}

void RecordingWriter::write_roster(const RecordedFrame& frame) {
  const auto same_id = [](const RecordedBody& a, const RecordedBody& b) { return a.id == b.id; };
  if (roster_bodies_ && std::equal(frame.bodies.begin(), frame.bodies.end(),
                                   roster_bodies_->begin(), roster_bodies_->end(), same_id)) {
    return;
  }
  roster_ = frames_;
  roster_bodies_ = frame.bodies;
  write(layout::bodies, roster_, frame.bodies);
  write(layout::scales, roster_, frame.scales);
}

void RecordingWriter::write_body_vectors(layout::Array array, const std::vector<Vec3>& vectors) {
  if (vectors.size() <= layout::most_bodies_in_double) {
    write(array, frames_, vectors);
    return;
  }
  singles_.resize(vectors.size());
  std::transform(vectors.begin(), vectors.end(), singles_.begin(),
                 [](const Vec3& vector) { return narrowed(vector); });
  write(layout::in_single(array), frames_, singles_);
}

void RecordingWriter::add_frame(const RecordedFrame& frame) {
  write_roster(frame);
  write(layout::positions, frames_, frame.positions);
  write(layout::orientations, frames_, frame.orientations);
  write_body_vectors(layout::velocities, frame.velocities);
  write_body_vectors(layout::angular_velocities, frame.angular_velocities);
  write_body_vectors(layout::contact_forces, frame.contact_forces);
  write(layout::joints, frames_, frame.joints);
  write(layout::sinks, frames_, frame.sinks);
  write(layout::pair_forces, frames_, frame.pair_forces);
  write(layout::pin_forces, frames_, frame.pin_forces);
  write(layout::contact_pairs, frames_, frame.contact_pairs);
  write(layout::contacts, frames_, frame.contacts);
  write(layout::vertex_positions, frames_, joined(frame, &DeformedBody::positions));
  write(layout::vertex_velocities, frames_, joined(frame, &DeformedBody::velocities));
  write(layout::element_measures, frames_, joined(frame, &DeformedBody::measures));
  write(layout::frame_info, frames_,
        std::vector{frame.step, as_integer(frame.bodies.size()), roster_,
                    as_integer(frame.scales.size()), as_integer(frame.contacts.size()),
                    as_integer(frame.pair_forces.size()), as_integer(frame.pin_forces.size())});
  connection_->insert_frame
      .with(frames_, frame.step, frame.time, as_integer(frame.bodies.size()), roster_)
      .next();
  ++frames_;
}

void RecordingWriter::set_checkpoint(
    const std::function<void(const std::function<void(std::string_view)>&)>& write_state,
    std::string_view totals) {
  sql::Database& database = connection_->database;
  std::int64_t first = 0;
  {
    sql::Statement last(database, "SELECT max(key) + 1 FROM arrays WHERE name = ?");
    if (last.with(layout::checkpoint.name).next()) first = last.integer(0);
  }
  std::int64_t key = first;
  std::vector<char> piece;
  write_state([&](std::string_view bytes) {
    while (!bytes.empty()) {
      const std::string_view part = bytes.substr(0, bytes_in_a_checkpoint_piece - piece.size());
      piece.insert(piece.end(), part.begin(), part.end());
      bytes.remove_prefix(part.size());
      if (piece.size() < bytes_in_a_checkpoint_piece) continue;
      write(layout::checkpoint, key++, piece);
      piece.clear();
    }
  });
  write(layout::checkpoint, key, piece);
  // The old one goes last: pages that were freed and filled in one commit would be journalled.
  sql::Statement forget(database, "DELETE FROM arrays WHERE name = ? AND key < ?");
  forget.with(layout::totals.name, std::int64_t{1}).next();
  write_bytes(layout::totals, 0, std::as_bytes(std::span(totals)));
  forget.with(layout::checkpoint.name, first).next();
}

bool RecordingWriter::commit() {
  write_steps();
  if (!connection_->database.commit(100)) return false;
  // The open transaction tells readers that the run is alive.
  connection_->database.execute("BEGIN IMMEDIATE");
  return true;
}

void RecordingWriter::commit_or_fail() {
  write_steps();
  if (!connection_->database.commit(600'000)) {
    fail("{}: another program kept the recording locked, so it lacks the end of the run.",
         connection_->database.name());
  }
}

void RecordingWriter::finish(RunState state, std::string_view summary) {
  set("state", run_state_name(state));
  set_checked("summary", summary);
  commit_or_fail();
}

}  // namespace stiction
