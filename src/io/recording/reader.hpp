// Reads a recording, a piece at a time, even while its run goes on. All that it returns has been
// checked: counts agree, indices are in range and poses are finite. One reader serves one thread.
#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "io/recording/contents.hpp"
#include "io/recording/database.hpp"
#include "io/recording/format.hpp"
#include "io/scene/archive.hpp"
#include "model/state.hpp"

namespace stiction {

/// Which of a frame's vectors to read.
struct FrameParts {
  bool poses = true;       ///< bodies, scales, positions, orientations and deformed.
  bool motion = false;     ///< velocities, angular_velocities and contact_forces.
  bool mechanism = false;  ///< joints and sinks.
  bool contacts = false;   ///< contact_pairs and contacts. It implies `poses`.
  bool forces = false;     ///< pair_forces and pin_forces. It implies `poses`.
};

class RecordingReader {
 public:
  explicit RecordingReader(const std::filesystem::path& file);

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] const RecordingHeader& header() const { return header_; }
  [[nodiscard]] RunState state();
  [[nodiscard]] std::optional<std::string> summary();

  /// At least one. It grows while the run goes on; a frame never changes once it is there.
  [[nodiscard]] std::int64_t frame_count();
  /// Those from `first` on.
  [[nodiscard]] std::vector<FrameInfo> frame_infos(std::int64_t first = 0);
  /// A negative index counts from the end. Refuses one that is out of range.
  [[nodiscard]] FrameInfo frame_info(std::int64_t index);
  [[nodiscard]] RecordedFrame frame(std::int64_t index, const FrameParts& parts = {});

  /// The reports from step `first` on, at most `most` of them.
  [[nodiscard]] std::vector<RecordedStep> steps(
      std::int64_t first = 0, std::size_t most = std::numeric_limits<std::size_t>::max());

  [[nodiscard]] SceneArchive scene();
  /// The latest one, if any was written. Its fields are whole, but not checked against a model.
  [[nodiscard]] std::optional<StateData> checkpoint();

 private:
  void check_format();
  void read_header();
  void read_shapes();
  void read_kinds();
  void read_poses(RecordedFrame& frame);
  void read_deformed(RecordedFrame& frame, bool with_motion);
  void read_contacts(RecordedFrame& frame);
  void read_forces(RecordedFrame& frame);
  [[nodiscard]] std::optional<std::string> run_text(std::string_view key);
  [[nodiscard]] std::vector<std::string> list(std::string_view name);
  [[nodiscard]] std::vector<Vec3> body_vectors(recording_format::Array array,
                                               const FrameInfo& frame);
  /// Empty if it is absent.
  template <class Item>
  [[nodiscard]] std::vector<Item> read(recording_format::Array array, std::int64_t key);
  void expect(bool truth, std::string_view what) const;

  std::filesystem::path file_;
  sql::Database database_;
  RecordingHeader header_;
  std::vector<std::size_t> vertex_counts_;  ///< For each shape, of the body's own vertices.
};

/// Whether the file begins as a recording does, of any version.
[[nodiscard]] bool looks_like_recording(const std::filesystem::path& file);

}  // namespace stiction
