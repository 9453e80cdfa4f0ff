// Reads a recording, a piece at a time, even while its run goes on. All that it returns has been
// checked: counts agree, indices are in range and poses are finite. One reader serves one thread.
#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/recording/contents.hpp"
#include "io/recording/database.hpp"
#include "io/recording/format.hpp"
#include "io/scene/archive.hpp"
#include "stiction/recording.hpp"

namespace stiction {

/// Which of a frame's vectors to read.
struct FrameParts {
  bool poses = true;       ///< bodies, scales, positions, orientations and deformed.
  bool motion = false;     ///< velocities, angular_velocities and contact_forces.
  bool mechanism = false;  ///< joints and sinks.
  bool contacts = false;   ///< contact_pairs and contacts. It implies `poses`.
  bool forces = false;     ///< pair_forces and pin_forces. It implies `poses`.
};

struct Checkpoint {
  std::string state;   ///< For State::from_bytes.
  std::string totals;  ///< JSON.
};

class PageScan;

/// Whether `reading` met no damage.
template <class Reading>
bool is_sound(const Reading& reading) {
  try {
    reading();
    return true;
  } catch (const DamagedRecording&) {
    return false;
  }
}

class RecordingReader {
 public:
  /// To salvage is to read the whole file once, and then to offer only the frames that are whole,
  /// counted from 0.
  explicit RecordingReader(const std::filesystem::path& file,
                           sql::Access access = sql::Access::read);
  RecordingReader(const RecordingReader&) = delete;
  RecordingReader& operator=(const RecordingReader&) = delete;
  ~RecordingReader();

  /// What salvaging found to be lost, in words. Empty if the file is sound or was not salvaged.
  [[nodiscard]] const std::string& losses() const { return losses_; }
  [[nodiscard]] bool is_salvaged() const { return scan_ != nullptr; }
  /// The number that the run gave a frame, and the reverse, which refuses a frame that is lost.
  [[nodiscard]] std::int64_t stored_number(std::int64_t index) const;
  [[nodiscard]] std::int64_t index_of_stored(std::int64_t number) const;

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] const RecordingHeader& header() const { return header_; }
  [[nodiscard]] RunState state();
  [[nodiscard]] std::optional<std::string> summary();
  /// How often the run was resumed. Each time may replace the last frames.
  [[nodiscard]] std::int64_t resumptions();

  /// At least one. It grows while the run goes on, and a frame that is there stays as it is.
  [[nodiscard]] std::int64_t frame_count();
  /// Those from `first` on.
  [[nodiscard]] std::vector<FrameInfo> frame_infos(std::int64_t first = 0);
  /// A negative index counts from the end. Refuses one that is out of range.
  [[nodiscard]] FrameInfo frame_info(std::int64_t index);
  [[nodiscard]] RecordedFrame frame(std::int64_t index, const FrameParts& parts = {});

  /// Of the reports, which start with that of step 0.
  [[nodiscard]] std::int64_t report_count();
  /// The reports from step `first` on, at most `most` of them.
  [[nodiscard]] std::vector<RecordedStep> steps(
      std::int64_t first = 0, std::size_t most = std::numeric_limits<std::size_t>::max());

  [[nodiscard]] SceneArchive scene();
  /// The latest one, if any was written.
  [[nodiscard]] std::optional<Checkpoint> checkpoint();

 private:
  void check_format();
  void take_stock();
  [[nodiscard]] std::int64_t listed_frames();
  /// The numbers of the array `frame_info`.
  [[nodiscard]] std::vector<std::int64_t> frame_items(std::int64_t index);
  void read_header();
  [[nodiscard]] bool header_is_whole();
  void read_shapes();
  void read_kinds();
  void read_poses(RecordedFrame& frame);
  void read_deformed(RecordedFrame& frame, bool with_motion);
  void read_contacts(RecordedFrame& frame);
  void read_forces(RecordedFrame& frame);
  [[nodiscard]] std::optional<std::string> run_text(std::string_view key);
  /// A text whose checksum is under the same key with "_crc".
  [[nodiscard]] std::optional<std::string> checked_text(const std::string& key);
  [[nodiscard]] std::vector<std::string> list(std::string_view name);
  [[nodiscard]] std::vector<Vec3> body_vectors(recording_format::Array array,
                                               const FrameInfo& frame);
  /// One of the arrays that are keyed by frame.
  template <class Item>
  [[nodiscard]] std::vector<Item> read(recording_format::Array array, const FrameInfo& frame) {
    return read<Item>(array, stored_number(frame.index));
  }
  /// Empty if it is absent.
  template <class Item>
  [[nodiscard]] std::vector<Item> read(recording_format::Array array, std::int64_t key);
  /// The same through SQLite's index, even when salvaging.
  template <class Item>
  [[nodiscard]] std::vector<Item> look_up(recording_format::Array array, std::int64_t key);
  void expect(bool truth, std::string_view what) const;
  void expect_whole(bool truth, recording_format::Array array, std::int64_t key) const;

  std::filesystem::path file_;
  sql::Database database_;
  RecordingHeader header_;
  std::vector<std::size_t> vertex_counts_;  ///< For each shape, of the body's own vertices.

  // Only when salvaging.
  std::unique_ptr<PageScan> scan_;
  std::vector<std::int64_t> kept_frames_;
  std::int64_t kept_steps_ = 0;
  bool summary_is_lost_ = false;
  std::string losses_;
};

/// Whether the file begins as a recording does, of any version.
[[nodiscard]] bool looks_like_recording(const std::filesystem::path& file);

}  // namespace stiction
