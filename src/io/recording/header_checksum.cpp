#include "io/recording/header_checksum.hpp"

#include <array>
#include <bit>
#include <string>

#include "io/recording/format.hpp"

namespace stiction {

std::int64_t header_checksum(const RecordingHeader& header) {
  std::string bytes;
  const auto add_numbers = [&](auto... numbers) {
    // SQLite drops the sign of a zero, and so does adding one.
    for (const double number : {static_cast<double>(numbers) + 0.0 ...}) {
      const auto own = std::bit_cast<std::array<char, sizeof number>>(number);
      bytes.append(own.begin(), own.end());
    }
  };
  const auto add_text = [&](std::string_view text) {
    add_numbers(text.size());
    bytes += text;
  };
  add_text(header.method);
  add_numbers(header.time_step, header.has_contacts, header.joints.size(), header.sinks.size());
  for (const std::string& name : header.joints) add_text(name);
  for (const std::string& name : header.sinks) add_text(name);
  for (const RecordedKind& kind : header.kinds) {
    add_text(kind.name);
    add_text(recording_format::body_types.at(static_cast<std::size_t>(kind.type)));
    add_numbers(kind.shape, kind.mass, kind.copied);
  }
  for (const RecordedShape& shape : header.shapes) {
    add_numbers(shape.radius, shape.solid, shape.mesh.triangles.size(), shape.planes.size(),
                shape.tie_corners.size(), shape.tetrahedra.size());
  }
  return recording_format::checksum(bytes);
}

}  // namespace stiction
