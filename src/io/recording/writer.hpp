// Writes a recording. What is added becomes visible to readers, and safe from a kill, at a commit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/recording/contents.hpp"
#include "io/recording/database.hpp"
#include "io/recording/format.hpp"
#include "io/recording/lock.hpp"
#include "io/scene/archive.hpp"

namespace stiction {

/// All that a new recording starts with.
struct RecordingStart {
  RecordingHeader header;
  SceneArchive scene;
  RecordedFrame frame;
  RecordedStep step;
};

/// What changes when a run is resumed.
struct Resumption {
  std::int64_t frames = 0;  ///< These, and the reports up to `step`, stay. Later ones are dropped.
  std::int64_t step = 0;
  std::int64_t planned_steps = 0;
  std::string scene_text;
  bool on_gpu = false;
};

class RecordingReader;

class RecordingWriter {
 public:
  /// Replaces an earlier recording only once the new one opens. Refuses to replace another kind
  /// of file, or a recording whose run goes on.
  RecordingWriter(const std::filesystem::path& file, const RecordingStart& start);
  /// Opens an earlier recording, and changes nothing before `resume`.
  RecordingWriter(const std::filesystem::path& file, RecordingLock lock);
  RecordingWriter(const RecordingWriter&) = delete;
  RecordingWriter& operator=(const RecordingWriter&) = delete;
  ~RecordingWriter() = default;

  void resume(RecordingReader& earlier, const Resumption& resumption);
  void add_step(const RecordedStep& step);
  /// The writer numbers frames and rosters itself.
  void add_frame(const RecordedFrame& frame);
  /// `write_state` gives the state's bytes, in pieces of any size, to its argument.
  void set_checkpoint(
      const std::function<void(const std::function<void(std::string_view)>&)>& write_state,
      std::string_view totals);
  /// Returns false, and puts the commit off, if a reader will not let go of the file.
  bool commit();
  /// Commits for the last time.
  void finish(RunState state, std::string_view summary);

 private:
  struct Connection {
    Connection(const std::filesystem::path& file, const std::string& name, bool fresh);
    sql::Database database;
    sql::Statement insert_array;
    sql::Statement insert_frame;
  };

  void write_header(const RecordingHeader& header);
  void write_roster(const RecordedFrame& frame);
  void write_steps();
  void write_body_vectors(recording_format::Array array, const std::vector<Vec3>& vectors);
  void write_bytes(recording_format::Array array, std::int64_t key,
                   std::span<const std::byte> bytes);
  template <class Item>
  void write(recording_format::Array array, std::int64_t key, const std::vector<Item>& items) {
    write_bytes(array, key, std::as_bytes(std::span(items)));
  }
  template <class Value>
  void set(std::string_view key, const Value& value);
  void set_checked(const std::string& key, std::string_view text);
  void drop_frames(RecordingReader& earlier, std::int64_t kept);
  void drop_steps(RecordingReader& earlier, std::int64_t kept);
  void commit_or_fail();

  RecordingLock lock_;
  std::optional<Connection> connection_;
  std::int64_t frames_ = 0;
  std::int64_t roster_ = 0;
  std::optional<std::vector<RecordedBody>> roster_bodies_;
  std::int64_t written_steps_ = 0;
  std::vector<RecordedStep> waiting_steps_;
  std::vector<std::array<float, 3>> singles_;
};

}  // namespace stiction
