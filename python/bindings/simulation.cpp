#include <algorithm>
#include <functional>

#include "convert.hpp"
#include "guarded.hpp"
#include "interruption.hpp"
#include "stiction/batch.hpp"
#include "stiction/rays.hpp"

namespace stiction::python {
namespace {

using Handle = Guarded<Simulation>;
using RayRows = nb::ndarray<const double, nb::shape<-1, 6>, nb::c_contig, nb::device::cpu>;

/// Binds a method whose arguments and result convert by themselves.
template <class Result, class... Args>
auto plain(Result (Simulation::*method)(Args...) const) {
  return [method](Handle& self, Args... args) {
    return self.briefly([&](const Simulation& one) { return (one.*method)(args...); });
  };
}

template <class... Args>
auto plain(void (Simulation::*method)(Args...)) {
  return [method](Handle& self, Args... args) {
    self.briefly([&](Simulation& one) { (one.*method)(args...); });
  };
}

/// Binds a read whose result becomes a dict.
template <class... Args, class Read>
auto as_dict(Read read) {
  return [read](Handle& self, Args... args) {
    return to_dict(
        self.briefly([&](const Simulation& one) { return std::invoke(read, one, args...); }));
  };
}

nb::list step_batch(std::vector<Handle*> handles, std::int64_t steps, int threads) {
  std::vector<Simulation*> simulations;
  simulations.reserve(handles.size());
  for (Handle* handle : handles) simulations.push_back(&handle->value());
  // In one order, so that two batches that share members cannot wait for each other.
  std::sort(handles.begin(), handles.end(), std::less<>());
  std::vector<Handle::Lock> locks;
  locks.reserve(handles.size());
  for (Handle* handle : handles) locks.push_back(handle->lock());

  Interruption interruption;
  std::vector<StepReport> reports;
  {
    const nb::gil_scoped_release free;
    reports = step_all(simulations, {steps, threads, [&] { return interruption.poll([] {}); }});
  }
  interruption.pass_on();
  nb::list tuples;
  for (const StepReport& report : reports) tuples.append(to_tuple(report));
  return tuples;
}

nb::tuple cast(Handle& self, const RayRows& rows, double max_distance,
               const std::vector<std::string>& ignore) {
  std::vector<Ray> rays(rows.shape(0));
  for (std::size_t row = 0; row < rays.size(); ++row) {
    rays[row] = {{rows(row, 0), rows(row, 1), rows(row, 2)},
                 {rows(row, 3), rows(row, 4), rows(row, 5)}};
  }
  const std::vector<RayHit> hits = self.without_gil([&](const Simulation& one) {
    return cast_rays(one, rays, {max_distance, ignore});
  });
  return nb::make_tuple(
      to_numpy(column(hits, &RayHit::body)), to_numpy(column(hits, &RayHit::distance)),
      to_numpy(column(hits, &RayHit::point)), to_numpy(column(hits, &RayHit::normal)));
}

nb::list motors_of(Handle& self) {
  constexpr std::array drives{"position", "velocity", "force"};
  nb::list motors;
  for (const MotorState& motor : self.briefly(std::mem_fn(&Simulation::motors))) {
    motors.append(nb::make_tuple(motor.joint, drives.at(static_cast<std::size_t>(motor.drive)),
                                 motor.target, motor.range));
  }
  return motors;
}

const char* method_of(Handle& self) {
  constexpr std::array names{
      "auto", "cone", "prox", "quasi_newton", "conjugate_residual", "augmented_lagrangian"};
  return names.at(static_cast<std::size_t>(self.briefly(std::mem_fn(&Simulation::method))));
}

void bind_reads(nb::class_<Handle>& simulation) {
  simulation.def("time", plain(&Simulation::time))
      .def("steps", plain(&Simulation::steps))
      .def("method", method_of)
      .def("energy", plain(&Simulation::energy))
      .def("gravity", plain(&Simulation::gravity))
      .def("warnings",
           [](Handle& self) { return to_texts(self.briefly(std::mem_fn(&Simulation::warnings))); })
      .def("body", as_dict<std::string_view>(
                       [](const Simulation& one, std::string_view name) { return one.body(name); }))
      .def("bodies", as_dict<>(body_arrays))
      .def("joints", as_dict<>(&Simulation::joints))
      .def("sinks", as_dict<>(&Simulation::sinks))
      .def("contacts", as_dict<>(contact_arrays))
      .def("vertices", as_dict<std::string_view>(vertex_arrays))
      .def("motors", motors_of)
      .def("cast_rays", cast)
      .def("contact_force", [](Handle& self, std::string_view on, std::string_view by) {
        const PairForce force = plain(&Simulation::contact_force)(self, on, by);
        return nb::make_tuple(to_numpy(force.normal), to_numpy(force.friction));
      });
}

void bind_controls(nb::class_<Handle>& simulation) {
  using Number = std::optional<double>;
  using Position = std::optional<Vector3>;
  using Rotation = std::optional<Quaternion>;
  simulation.def("set_gravity", plain(&Simulation::set_gravity))
      .def("set_load", plain(&Simulation::set_load))
      .def(
          "set_motor",
          [](Handle& self, std::string_view joint, Number position, Number velocity, Number force) {
            plain (&Simulation::set_motor)(self, joint, {position, velocity, force});
          })
      .def("move_body",
           [](Handle& self, std::string_view body, Position position, Rotation rotation,
              std::int64_t steps) {
             plain (&Simulation::move_body)(self, body, {position, rotation, steps});
           })
      .def("move_pin", [](Handle& self, std::string_view body, std::size_t pin, Position position,
                          Rotation rotation, std::int64_t steps) {
        plain (&Simulation::move_pin)(self, body, pin, {position, rotation, steps});
      });
}

}  // namespace

void bind_simulation(nb::module_& module) {
  nb::class_<State>(module, "State")
      .def("hash", &State::hash)
      .def("to_bytes", [](const State& state) { return to_bytes(state.to_bytes()); })
      .def_static("from_bytes",
                  [](const nb::bytes& bytes) { return State::from_bytes(from_bytes(bytes)); });

  nb::class_<Handle> simulation(module, "Simulation");
  simulation
      .def("__init__",
           [](Handle* self, const Scene& scene, int threads, bool cuda) {
             const nb::gil_scoped_release free;
             new (self) Handle(scene, simulation_options(threads, cuda));
           })
      .def("step",
           [](Handle& self) { return to_tuple(self.without_gil(std::mem_fn(&Simulation::step))); })
      .def("save_state", plain(&Simulation::save_state))
      .def("restore_state", plain(&Simulation::restore_state));
  bind_reads(simulation);
  bind_controls(simulation);
  module.def("step_all", step_batch);
}

}  // namespace stiction::python
