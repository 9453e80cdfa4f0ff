// What a run wrote, and its conversion to other formats (docs/recordings.md).
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stiction/error.hpp"

namespace stiction {

enum class Table { bodies, contacts, joints, sinks, steps, vertices, elements, pairs, pins };
enum class Colouring { automatic, body, speed, force, stress, strain };

/// How .png and .gif show a frame.
struct PictureOptions {
  std::optional<int> width;  ///< Pixels. The default size depends on the format.
  std::optional<int> height;
  double azimuth_degrees = -60;   ///< Of the camera, anticlockwise from +x.
  double elevation_degrees = 22;  ///< Of the camera, above the horizon.
  double zoom = 1;
  Colouring colour = Colouring::automatic;
  bool cut = false;               ///< Leave out the moving bodies in the nearer half.
  std::vector<std::string> hide;  ///< Names from the scene's `bodies`.

  bool operator==(const PictureOptions&) const = default;
};

struct ExportOptions {
  std::optional<std::int64_t> frame;    ///< This frame alone. -1 is the last.
  std::optional<std::int64_t> every;    ///< Every so many frames, from the first, and the last.
  Table table = Table::bodies;          ///< What a .csv holds.
  std::optional<double> max_megabytes;  ///< Of an .html, which is thinned to fit. 50 by default.
  PictureOptions picture;
  /// Called before each frame with the share that is done. Returning false abandons the export.
  std::function<bool(double)> on_progress;
  std::string body;  ///< The one that a .pc2 or a .usda holds. By default, the cloth.
};

/// Two bodies whose surfaces cross, or one that crosses itself, in one frame or more.
struct Crossing {
  std::array<std::string, 2> bodies;
  /// These parts crossed in frame 0. The same bodies may have a second entry, for other parts.
  bool from_start = false;
  std::int64_t first_frame = 0;
  std::int64_t last_frame = 0;
  std::int64_t frame_count = 0;
  /// Of each body in the first frame, counted from 0. A sphere or a plane has none.
  std::array<std::vector<std::uint32_t>, 2> faces;
  std::string description;  ///< All of the above, in a sentence.
};

struct Verification {
  std::int64_t frames = 0;          ///< Searched: all, unless 10,000 crossings came first.
  std::vector<Crossing> crossings;  ///< New ones first, in order of time.
};

/// Part of a recording fails its checks. `Recording::salvage` gives the rest.
class DamagedRecording : public Error {
 public:
  explicit DamagedRecording(const std::string& message) : Error(Kind::bad_input, message) {}
};

class RecordingReader;
struct BodyArrays;  // These are in arrays.hpp,
struct ContactArrays;
struct VertexArrays;
struct JointState;  // and these in simulation.hpp.
struct SinkState;
struct StepReport;

/// A recording, whether its run has ended, was killed or is still going.
class Recording {
 public:
  /// Throws Error if the file is missing, damaged, no recording or of a newer format.
  explicit Recording(const std::filesystem::path& file);
  /// Reads the whole file, and gives a recording of the frames that are whole, counted from 0.
  /// `on_loss` gets a line that says what is lost, unless the file is sound.
  [[nodiscard]] static Recording salvage(const std::filesystem::path& file,
                                         const std::function<void(const std::string&)>& on_loss);

  [[nodiscard]] std::int64_t frame_count() const;
  /// The run's summary as JSON, once it has ended.
  [[nodiscard]] std::optional<std::string> summary() const;

  /// Of each frame.
  [[nodiscard]] std::vector<double> times() const;
  /// One for each step.
  [[nodiscard]] std::vector<StepReport> reports() const;
  /// At the start, and after each step.
  [[nodiscard]] std::vector<double> energies() const;

  // A negative frame counts from the end.
  [[nodiscard]] BodyArrays bodies(std::int64_t frame) const;
  /// A recording holds no `effort`.
  [[nodiscard]] std::vector<JointState> joints(std::int64_t frame) const;
  [[nodiscard]] std::vector<SinkState> sinks(std::int64_t frame) const;
  /// Throws Error unless the scene had `record_contacts`.
  [[nodiscard]] ContactArrays contacts(std::int64_t frame) const;
  [[nodiscard]] VertexArrays vertices(std::int64_t frame, std::string_view body) const;

  /// Converts by the extension of `file`, which appears whole or not at all. Returns a line that
  /// says what was written.
  std::string export_to(const std::filesystem::path& file, const ExportOptions& options = {});

  /// Looks for surfaces that cross, with exact predicates; touching is not crossing. `on_progress`
  /// gets the share that is done, and may return false to give up with an Error.
  [[nodiscard]] Verification verify(const std::function<bool(double)>& on_progress = {}) const;

 private:
  explicit Recording(std::shared_ptr<RecordingReader> reader);

  std::shared_ptr<RecordingReader> reader_;
};

}  // namespace stiction
