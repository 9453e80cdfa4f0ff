// What the reader and the writer agree on. docs/recordings.md describes it.
#pragma once

#include <zlib.h>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace stiction::recording_format {

static_assert(std::endian::native == std::endian::little,
              "arrays are stored as they lie in memory");

constexpr std::int64_t application_id = 0x53544943;  // "STIC"
/// Raised when a reader of the old version would go wrong. New arrays and keys do not raise it.
/// An array's items never change their form: a new quantity gets a new array, which a reader must
/// be able to do without.
constexpr std::int64_t version = 1;

constexpr const char* tables = R"(
CREATE TABLE run(key TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE files(name TEXT NOT NULL, crc INTEGER, data BLOB NOT NULL);
CREATE TABLE lists(list TEXT NOT NULL, item TEXT NOT NULL);
CREATE TABLE shapes(shape INTEGER PRIMARY KEY, radius REAL, solid INTEGER);
CREATE TABLE kinds(kind INTEGER PRIMARY KEY, name TEXT, type TEXT, shape INTEGER, mass REAL,
                   copied INTEGER);
CREATE TABLE frames(frame INTEGER PRIMARY KEY, step INTEGER, time REAL, bodies INTEGER,
                    roster INTEGER);
CREATE TABLE arrays(name TEXT, key INTEGER, type TEXT, crc INTEGER, data BLOB, UNIQUE(name, key));
)";

/// In the order of BodyType.
constexpr std::array<std::string_view, 5> body_types{"rigid", "fixed", "kinematic", "soft",
                                                     "cloth"};

/// An array's name, and the type of its numbers as NumPy spells it.
struct Array {
  std::string_view name;
  std::string_view type;
};

// Keyed by zero.
constexpr Array sink_boxes{"sink_boxes", "float64"};
// Keyed by shape.
constexpr Array vertices{"vertices", "float64"};
constexpr Array triangles{"triangles", "uint32"};
constexpr Array planes{"planes", "float64"};
constexpr Array tie_corners{"tie_corners", "uint32"};
constexpr Array tie_weights{"tie_weights", "float64"};
constexpr Array tetrahedra{"tetrahedra", "uint32"};
// Keyed by roster.
constexpr Array bodies{"bodies", "uint32"};
constexpr Array scales{"scales", "float64"};
// Keyed by frame.
constexpr Array frame_info{"frame_info", "int64"};
constexpr Array positions{"positions", "float64"};
constexpr Array orientations{"orientations", "float64"};
constexpr Array velocities{"velocities", "float64"};
constexpr Array angular_velocities{"angular_velocities", "float64"};
constexpr Array contact_forces{"contact_forces", "float64"};
constexpr Array joints{"joints", "float64"};
constexpr Array sinks{"sinks", "float64"};
constexpr Array pair_forces{"pair_forces", "float64"};
constexpr Array pin_forces{"pin_forces", "float64"};
constexpr Array contact_pairs{"contact_pairs", "uint32"};
constexpr Array contacts{"contacts", "float32"};
constexpr Array vertex_positions{"vertex_positions", "float64"};
constexpr Array vertex_velocities{"vertex_velocities", "float32"};
constexpr Array element_measures{"element_measures", "float32"};
// Keyed by the first step that it holds.
constexpr Array steps{"steps", "float64"};

/// Frames with more bodies keep their velocities and forces in single precision.
constexpr std::size_t most_bodies_in_double = 1000;

constexpr Array in_single(Array array) { return {array.name, "float32"}; }

/// The bytes of a saved state, in pieces, in order of key.
constexpr Array checkpoint{"checkpoint", "uint8"};
/// The run's totals at the checkpoint, as JSON.
constexpr Array totals{"totals", "uint8"};

/// The items of `frame_info`. They repeat the frame's row under a checksum, and count the arrays
/// that a frame may lack, so that the loss of one is seen.
enum FrameItem : std::size_t {
  item_step,
  item_bodies,
  item_roster,
  item_scales,
  item_contacts,
  item_pair_forces,
  item_pin_forces,
  frame_items,
};

/// SQLite notices damage to its own structure, but not inside a blob.
inline std::int64_t checksum(std::span<const std::byte> bytes) {
  return static_cast<std::int64_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

inline std::int64_t checksum(std::string_view text) {
  return checksum(std::as_bytes(std::span(text)));
}

}  // namespace stiction::recording_format
