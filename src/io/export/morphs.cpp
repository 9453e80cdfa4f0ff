#include "io/export/morphs.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "io/picture/colours.hpp"

namespace stiction {

VertexAttributes attributes_of(const picture::ShadedMesh& mesh) {
  VertexAttributes attributes{.values = mesh.values};
  for (const Vec3& vertex : mesh.vertices) attributes.positions.push_back(narrowed(vertex));
  for (const Vec3& normal : mesh.normals) attributes.normals.push_back(narrowed(normal));
  return attributes;
}

Vec3 linear_light(const Vec3& colour) {
  return {std::pow(colour.x, 2.2), std::pow(colour.y, 2.2), std::pow(colour.z, 2.2)};
}

void Morphs::add(const RecordedShape& shape, const DeformedBody& body, const Vec3& center,
                 Colouring colouring) {
  picture::ShadedMesh mesh = picture::shaded(shape, body, center, colouring);
  frames.push_back(attributes_of(mesh));
  if (frames.size() == 1) first = std::move(mesh);
}

VertexAttributes Morphs::change_by(std::size_t frame) const {
  VertexAttributes change = frames[frame];
  for (const auto member :
       {&VertexAttributes::positions, &VertexAttributes::normals, &VertexAttributes::colours}) {
    std::vector<Triple>& now = change.*member;
    for (std::size_t i = 0; i < now.size(); ++i) {
      now[i] = narrowed(widened(now[i]) - widened((frames[0].*member)[i]));
    }
  }
  return change;
}

void colour_morphs(std::span<Morphs* const> bodies) {
  std::vector<VertexAttributes*> frames;
  std::vector<float> values;
  for (Morphs* body : bodies) {
    for (VertexAttributes& frame : body->frames) {
      frames.push_back(&frame);
      std::copy_if(frame.values.begin(), frame.values.end(), std::back_inserter(values),
                   [](float value) { return std::isfinite(value); });
    }
  }
  if (values.empty()) return;
  // A few peaks must not wash out the rest.
  const auto top = values.end() - 1 - std::ssize(values) / 100;
  std::nth_element(values.begin(), top, values.end());
  for (VertexAttributes* frame : frames) {
    for (const float value : frame->values) {
      frame->colours.push_back(narrowed(linear_light(picture::ramp_colour(value / *top))));
    }
  }
}

void check_morphs_fit(const ExportJob& job) {
  constexpr double most_bytes = 5e8;  // A file is built in memory several times over.
  const Colouring colouring = job.options.picture.colour;
  if (colouring == Colouring::force) refuse("glTF is coloured by body, speed, stress or strain.");
  if (colouring == Colouring::speed) require_deforming_body(job.header(), "--colour in glTF");
  const auto frames = static_cast<double>(job.frames.size());
  const RecordedFrame first = job.read(0);
  double bytes = 0;
  for (const DeformedBody& body : first.deformed) {
    const std::size_t vertices = shape_of(job.header(), first.bodies[body.body]).tie_corners.size();
    bytes += frames * (36 * static_cast<double>(vertices) + 4 * frames);
  }
  if (bytes > most_bytes) {
    refuse("{}: morph targets would take {:.0f} MB. Take fewer frames with --every, or use .pvd.",
           job.file.string(), bytes / 1e6);
  }
}

}  // namespace stiction
