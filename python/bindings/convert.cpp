#include "convert.hpp"

#include <array>

namespace stiction::python {
namespace {

nb::dict dict_of(std::initializer_list<std::pair<const char*, nb::object>> entries) {
  nb::dict dict;
  for (const auto& [key, value] : entries) dict[key] = value;
  return dict;
}

}  // namespace

nb::str to_text(std::string_view text) {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

nb::list to_texts(const std::vector<std::string>& texts) {
  nb::list list;
  for (const std::string& text : texts) list.append(to_text(text));
  return list;
}

std::string from_bytes(nb::handle bytes) {
  const auto checked = nb::cast<nb::bytes>(bytes);
  return {checked.c_str(), checked.size()};
}

nb::bytes to_bytes(std::string_view bytes) { return nb::bytes(bytes.data(), bytes.size()); }

nb::tuple to_tuple(const StepReport& report) {
  return nb::make_tuple(report.converged, report.residual, report.velocity_error,
                        report.relaxed_residual, report.iterations, report.max_penetration,
                        report.contacts, report.collision_seconds, report.solve_seconds);
}

nb::dict to_dict(const BodyState& body) {
  constexpr std::array types{"rigid", "fixed", "kinematic", "soft", "cloth"};
  return dict_of({
      {"name", to_text(body.name)},
      {"type", to_text(types.at(static_cast<std::size_t>(body.type)))},
      {"mass", nb::cast(body.mass)},
      {"center_of_mass", to_numpy(body.center_of_mass)},
      {"orientation", body.volume ? nb::none() : to_numpy(body.orientation)},
      {"velocity", to_numpy(body.velocity)},
      {"angular_velocity", to_numpy(body.angular_velocity)},
      {"contact_force", to_numpy(body.contact_force)},
      {"bounds",
       body.bounds ? to_numpy(std::vector{body.bounds->min, body.bounds->max}) : nb::none()},
      {"volume", nb::cast(body.volume)},
      {"inverted", nb::cast(body.inverted)},
      {"pin_force", body.pin_force ? to_numpy(*body.pin_force) : nb::none()},
  });
}

nb::dict to_dict(BodyArrays bodies) {
  return dict_of({
      {"entry_names", to_texts(bodies.entry_names)},
      {"id", to_numpy(std::move(bodies.id))},
      {"entry", to_numpy(std::move(bodies.entry))},
      {"copy", to_numpy(std::move(bodies.copy))},
      {"mass", to_numpy(std::move(bodies.mass))},
      {"center_of_mass", to_numpy(std::move(bodies.center_of_mass))},
      {"orientation", to_numpy(std::move(bodies.orientation))},
      {"velocity", to_numpy(std::move(bodies.velocity))},
      {"angular_velocity", to_numpy(std::move(bodies.angular_velocity))},
      {"contact_force", to_numpy(std::move(bodies.contact_force))},
  });
}

nb::dict to_dict(ContactArrays contacts) {
  return dict_of({
      {"bodies", to_numpy(std::move(contacts.bodies))},
      {"point", to_numpy(std::move(contacts.point))},
      {"normal", to_numpy(std::move(contacts.normal))},
      {"normal_force", to_numpy(std::move(contacts.normal_force))},
      {"friction_force", to_numpy(std::move(contacts.friction_force))},
      {"slip_speed", to_numpy(std::move(contacts.slip_speed))},
  });
}

nb::dict to_dict(VertexArrays vertices) {
  return dict_of({
      {"position", to_numpy(std::move(vertices.position))},
      {"velocity", to_numpy(std::move(vertices.velocity))},
      {"triangles", to_numpy(std::move(vertices.triangles))},
      {"tetrahedra", to_numpy(std::move(vertices.tetrahedra))},
  });
}

nb::dict to_dict(const std::vector<JointState>& joints) {
  return dict_of({
      {"names", to_texts(column(joints, &JointState::name))},
      {"position", to_numpy(column(joints, &JointState::position))},
      {"velocity", to_numpy(column(joints, &JointState::velocity))},
      {"force", to_numpy(column(joints, &JointState::force))},
      {"torque", to_numpy(column(joints, &JointState::torque))},
      {"effort", to_numpy(column(joints, &JointState::effort))},
  });
}

nb::dict to_dict(const std::vector<SinkState>& sinks) {
  nb::dict dict;
  for (const SinkState& sink : sinks)
    dict[to_text(sink.name)] = nb::make_tuple(sink.count, sink.mass);
  return dict;
}

SimulationOptions simulation_options(int threads, bool cuda) {
  return {threads, cuda ? Device::cuda : Device::cpu};
}

}  // namespace stiction::python
