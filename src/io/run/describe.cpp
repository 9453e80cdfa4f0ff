#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <variant>
#include <vector>

#include "io/recording/format.hpp"
#include "io/run/disk_need.hpp"
#include "io/run/summary.hpp"
#include "io/scene/keys.hpp"
#include "io/wording.hpp"
#include "model/method_choice.hpp"
#include "model/population.hpp"
#include "simulation/internals.hpp"
#include "simulation/memory_need.hpp"
#include "stiction/run.hpp"

namespace stiction {
namespace {

using Cells = std::vector<std::string>;

constexpr std::size_t most_rows = 200;

std::size_t columns_taken(const std::string& text) {
  return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xc0) != 0x80; });
}

/// The first row is the heading.
std::string aligned(std::vector<Cells> rows) {
  if (rows.size() == 1) return {};
  const std::size_t left_out = rows.size() - std::min(rows.size(), most_rows + 1);
  rows.resize(rows.size() - left_out);
  std::vector<std::size_t> widths(rows[0].size());
  for (const Cells& row : rows) {
    for (std::size_t at = 0; at < row.size(); ++at) {
      widths[at] = std::max(widths[at], columns_taken(row[at]));
    }
  }
  std::string text = "\n";
  for (const Cells& row : rows) {
    for (std::size_t at = 0; at < row.size(); ++at) {
      text += printable(row[at]) + std::string(widths[at] + 2 - columns_taken(row[at]), ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return left_out == 0 ? text : text + fmt::format("and {}\n", counted(left_out, "other"));
}

std::string triple(const Vec3& v, const char* between) {
  return fmt::format("{0:.4g}{3}{1:.4g}{3}{2:.4g}", v.x, v.y, v.z, between);
}

std::string shape_text(const Shape& shape) {
  if (shape.parts.size() != 1) return "compound of " + counted(shape.parts.size(), "part");
  const auto& geometry = shape.parts[0].geometry;
  if (const auto* surface = std::get_if<Surface>(&geometry)) {
    return fmt::format("{} mesh, {}", surface->solid ? "solid" : "open",
                       counted(surface->mesh.triangles.size(), "triangle"));
  }
  if (const auto* hull = std::get_if<ConvexHull>(&geometry)) {
    return "hull, " + counted(hull->faces.size(), "face");
  }
  constexpr std::array primitives{"sphere", "plane", "box", "capsule", "cylinder"};
  return primitives.at(geometry.index());
}

/// 1 if it is equilateral, and 0 if it is flat.
double triangle_quality(std::span<const Vec3> points, const IndexTriangle& face) {
  const auto square = [&](int a, int b) { return norm_squared(points[face[a]] - points[face[b]]); };
  return std::sqrt(48) * norm(vector_area(points, face)) /
         (square(0, 1) + square(1, 2) + square(2, 0));
}

std::string soft_table(const Model& model, const StateData& state) {
  std::vector<Cells> rows{{"deforming", "model", "young (Pa)", "poisson", "vertices", "pinned",
                           "volume or area", "worst element"}};
  for (const SoftBody& soft : model.soft_bodies) {
    if (soft.animation) continue;
    std::size_t pinned = 0;
    for (const PinModel& pin : soft.pins) pinned += pin.vertices.size();
    double worst = 1;
    double area = 0;
    for (const IndexTetrahedron& tet : soft.tetrahedra) {
      worst = std::min(worst, tet_quality(soft.rest, tet));
    }
    for (const IndexTriangle& face : soft.triangles) {
      area += norm(vector_area(soft.rest, face));
      if (soft.is_cloth()) worst = std::min(worst, triangle_quality(soft.rest, face));
    }
    const Material& material = soft.material;
    rows.push_back({body_name(model, state.tags[soft.id]),
                    std::string(words<MaterialModel>.at(
                        static_cast<std::size_t>(material.model.value_or(MaterialModel{})))),
                    fmt::format("{:g}", material.young.value_or(0)),
                    fmt::format("{:g}", material.poisson.value_or(0)),
                    std::to_string(soft.rest.size()), std::to_string(pinned),
                    soft.is_cloth()
                        ? fmt::format("{:.7g} m^2", area)
                        : fmt::format("{:.7g} m^3", total_volume(soft.rest, soft.tetrahedra)),
                    fmt::format("{:.2g}", worst)});
  }
  return aligned(rows);
}

std::string bodies_table(const Model& model, const StateData& state) {
  std::vector<Cells> rows{
      {"body", "type", "count", "shape", "size (m)", "mass (kg)", "Ixx Iyy Izz (kg m^2)"}};
  std::vector<const SoftBody*> soft_bodies(model.kinds.size());
  for (const SoftBody& soft : model.soft_bodies) soft_bodies[soft.kind] = &soft;
  for (const BodyKind& kind : model.kinds) {
    const BodyType type = kind.animated ? BodyType::kinematic : kind.type;
    const Shape& shape = model.shapes[kind.shape];
    const SoftBody* soft = soft_bodies[rows.size() - 1];
    const Vec3 size = (soft != nullptr ? bounds_of(soft->rest) : exact_bounds(shape, {})).size();
    const Vec3 moments{kind.inertia.x.x, kind.inertia.y.y, kind.inertia.z.z};
    const std::uint64_t count = kind.copied ? state.emitted[rows.size() - 1] : 1;
    rows.push_back(
        {kind.name, std::string(recording_format::body_types.at(static_cast<std::size_t>(type))),
         kind.emitter ? fmt::format("{:g}/s", kind.emitter->rate) : std::to_string(count),
         soft == nullptr    ? shape_text(shape)
         : soft->is_cloth() ? counted(soft->triangles.size(), "triangle")
                            : counted(soft->tetrahedra.size(), "tetrahedron", "tetrahedra"),
         is_finite(size) ? triple(size, " x ") : "-",
         moves_freely(type) ? fmt::format("{:.6g}", kind.mass) : "-",
         kind.type == BodyType::rigid ? triple(moments, " ") : "-"});
  }
  return aligned(rows);
}

std::string joints_table(const Scene& scene) {
  std::vector<Cells> rows{{"joint", "type", "bodies", "limits", "motor"}};
  for (const Joint& joint : scene.joints) {
    const std::string limits =
        joint.limits ? fmt::format("{:g} to {:g}", (*joint.limits)[0], (*joint.limits)[1]) : "-";
    std::string motor = "-";
    if (joint.motor) {
      motor = joint.motor->position ? fmt::format("position {:g}", *joint.motor->position)
              : joint.motor->force && joint.motor->damping == 0
                  ? fmt::format("force {:g}", *joint.motor->force)
                  : fmt::format("velocity {:g}", joint.motor->velocity);
      if (!joint.motor->keyframes.empty())
        motor = counted(joint.motor->keyframes.size(), "keyframe");
    }
    std::string joined = joint.terms.empty() ? joint.bodies[0] + ", " + joint.bodies[1] : "";
    for (const TendonTerm& term : joint.terms)
      joined += fmt::format("{}{:+g} {}", joined.empty() ? "" : " ", term.ratio, term.joint);
    rows.push_back({joint.name,
                    std::string(words<JointType>.at(static_cast<std::size_t>(joint.type))), joined,
                    limits, motor});
  }
  return aligned(rows);
}

std::string sinks_table(const Model& model) {
  std::vector<Cells> rows{{"sink", "from (m)", "to (m)"}};
  for (const SinkModel& sink : model.sinks) {
    rows.push_back({sink.name, triple(sink.box.low, ", "), triple(sink.box.high, ", ")});
  }
  return aligned(rows);
}

}  // namespace

SceneDescription describe(const Scene& scene) {
  const Simulation simulation(scene);
  const Model& model = SimulationInternals::model(simulation);
  const StateData& state = SimulationInternals::state(simulation);
  double moving_mass = 0;
  for (const BodyTag& tag : state.tags) {
    if (moves_freely(model.kinds[tag.kind].type)) moving_mass += body_mass(model, tag);
  }
  const std::string opening = fmt::format(
      "{} at the start, with {:.6g} kg free to move.\n{:g} s in {} of {:g} s, by method {}, "
      "because {}.\n",
      counted(state.body_count(), "body", "bodies"), moving_mass, scene.duration,
      counted(planned_steps(scene), "step"), scene.time_step, method_name(simulation.method()),
      reason_for_method(scene));
  const bool emits = std::any_of(model.kinds.begin(), model.kinds.end(),
                                 [](const BodyKind& kind) { return kind.emitter.has_value(); });
  const std::string needs = fmt::format(
      "It needs about {} of memory, and its recording about {} of disk{}.\n",
      rough_size_text(memory_need(model, state, scene.duration).usual),
      rough_size_text(recording_size(scene, model, state, scene.duration)),
      emits && !model.sinks.empty() ? ", and more for copies on their way to a sink" : "");
  return {opening + needs + bodies_table(model, state) + soft_table(model, state) +
              joints_table(scene) + sinks_table(model),
          simulation.warnings()};
}

}  // namespace stiction
