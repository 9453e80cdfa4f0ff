#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "io/export/exporters.hpp"
#include "io/export/text.hpp"
#include "io/recording/deformed.hpp"
#include "io/wording.hpp"

namespace stiction {
namespace {

/// In OBJ, # starts a comment and a backslash joins two lines.
std::string object_name(std::string_view name) {
  std::string text = printable(name);
  std::replace_if(
      text.begin(), text.end(), [](char letter) { return letter == '#' || letter == '\\'; }, '_');
  return text;
}

template <class Number>
void append_line(std::string& text, char keyword, const std::array<Number, 3>& values) {
  text += keyword;
  for (const Number value : values) append_number(text += ' ', value);
  text += '\n';
}

}  // namespace

std::string export_obj(const ExportJob& job) {
  const RecordedFrame frame = job.read(0);
  StagedFile staged(job.file);
  staged.write(fmt::format("# stiction, {}. Metres; z is up.\n", job.frames_text()));
  std::uint64_t first = 1;
  std::uint64_t objects = 0;
  std::uint64_t triangles = 0;
  for (std::size_t body = 0; body < frame.body_count; ++body) {
    const RecordedShape& shape = shape_of(job.header(), frame.bodies[body]);
    const TriangleMesh& mesh = shape.mesh;
    if (mesh.triangles.empty()) continue;
    job.report_progress(static_cast<double>(body) / static_cast<double>(frame.body_count));
    std::string text = "o " + object_name(body_name(job.header(), frame.bodies[body])) + "\n";
    if (const DeformedBody* deformed = frame.deformed_body(body)) {
      for (const Vec3& point : surface_points(shape, *deformed))
        append_line(text, 'v', to_array(point));
    } else {
      for (const Vec3& vertex : mesh.vertices) {
        append_line(text, 'v', to_array(frame.place(body, vertex)));
      }
    }
    for (const auto& [a, b, c] : mesh.triangles) {
      append_line(text, 'f', std::array{first + a, first + b, first + c});
    }
    staged.write(text);
    first += mesh.vertices.size();
    triangles += mesh.triangles.size();
    ++objects;
  }
  return job.publish(staged, fmt::format("{} with {} in {}", counted(objects, "body", "bodies"),
                                         counted(triangles, "triangle"), job.frames_text()));
}

}  // namespace stiction
