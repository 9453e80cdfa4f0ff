// Codes frames for the page. Each number is rounded to a step and sent as its difference from a
// guess, which both sides make from the frames before. viewer/frame_decoder.js undoes it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "io/recording/contents.hpp"
#include "io/viewer/stream.hpp"

namespace stiction::viewer {

/// In a frame with more bodies than this, the copies are a crowd, and are rounded more.
constexpr std::size_t most_bodies_in_full = 1000;

/// How many bits a crowd keeps below a size that is typical of it.
struct Precision {
  int position;     ///< Of the thinnest body's half width.
  int orientation;  ///< Of one.
  int velocity;     ///< Of the speed that nine in ten stay under.
  int force;        ///< Of the median.
  int surface;      ///< Of the size of a soft body or a cloth, crowd or not.
  bool spin;        ///< Whether angular velocities are sent.
};

constexpr Precision served_precision{12, 14, 14, 14, 20, true};
constexpr Precision packed_precision{5, 9, 6, 3, 13, false};

class FrameCoder {
 public:
  FrameCoder(const RecordingHeader& header, const Precision& precision);

  /// The frame needs its poses and its motion. A key frame is decoded without the one before.
  [[nodiscard]] std::string code(const RecordedFrame& frame, bool key);
  /// Those that carry a load.
  [[nodiscard]] std::string code_contacts(const RecordedFrame& frame) const;

 private:
  enum Grade : std::uint8_t { full, crowd, crowd_of_spheres };
  /// For each grade. Zero leaves the number out.
  using Steps = std::array<double, 3>;
  enum class Guess { last_value, last_change };

  /// One number of each body, as the page has it.
  struct Column {
    std::vector<double> values;
    std::vector<double> changes;
  };

  void match_bodies(const RecordedFrame& frame, bool key);
  [[nodiscard]] Steps position_steps() const;
  [[nodiscard]] Steps vector_steps(const std::vector<Vec3>& vectors, double share, int bits) const;
  void write_vectors(const std::vector<Vec3>& vectors, const Steps& steps, Guess guess);
  template <class At>
  void write_column(const Steps& steps, Guess guess, const At& at);

  const RecordingHeader& header_;
  Precision precision_;
  std::vector<double> half_widths_;  ///< For each shape.
  std::vector<RecordedBody> bodies_;
  std::vector<std::int64_t> earlier_;  ///< Each body's index in the frame before, or -1.
  std::vector<Grade> grades_;
  std::vector<Column> columns_;
  std::size_t next_column_ = 0;
  double crowd_speed_step_ = 0;
  Stream stream_;
};

}  // namespace stiction::viewer
