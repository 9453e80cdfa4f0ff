#include "stiction/recording.hpp"

#include "convert.hpp"
#include "guarded.hpp"

namespace stiction::python {
namespace {

using Reader = Guarded<Recording>;

/// Binds a method that reads part of one frame.
template <class Part, class... Args>
auto frame_part(Part (Recording::*read)(Args...) const) {
  return [read](Reader& self, Args... args) {
    return to_dict(self.without_gil([&](const Recording& one) { return (one.*read)(args...); }));
  };
}

auto series(std::vector<double> (Recording::*read)() const) {
  return [read](Reader& self) { return to_numpy(self.without_gil(std::mem_fn(read))); };
}

nb::list reports_of(Reader& self) {
  nb::list reports;
  for (const StepReport& report : self.without_gil(std::mem_fn(&Recording::reports))) {
    reports.append(to_tuple(report));
  }
  return reports;
}

}  // namespace

void bind_recording(nb::module_& module) {
  nb::class_<Reader>(module, "Recording")
      .def("__init__",
           [](Reader* self, const nb::bytes& file) { new (self) Reader(from_bytes(file)); })
      .def("frame_count",
           [](Reader& self) { return self.briefly(std::mem_fn(&Recording::frame_count)); })
      .def("summary", [](Reader& self) { return self.briefly(std::mem_fn(&Recording::summary)); })
      .def("times", series(&Recording::times))
      .def("energies", series(&Recording::energies))
      .def("reports", reports_of)
      .def("bodies", frame_part(&Recording::bodies))
      .def("joints", frame_part(&Recording::joints))
      .def("sinks", frame_part(&Recording::sinks))
      .def("contacts", frame_part(&Recording::contacts))
      .def("vertices", frame_part(&Recording::vertices));
}

}  // namespace stiction::python
