#include "stiction/recording.hpp"

#include "convert.hpp"
#include "guarded.hpp"
#include "interruption.hpp"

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

/// Returns the frames that were searched, and a dict for each crossing.
nb::tuple crossings_of(Reader& self) {
  Interruption interruption;
  Verification found;
  try {
    found = self.without_gil([&](const Recording& recording) {
      return recording.verify([&](double /*share*/) { return interruption.poll([] {}); });
    });
  } catch (const Error&) {
    interruption.pass_on();
    throw;
  }
  nb::list crossings;
  for (const Crossing& crossing : found.crossings) {
    nb::dict entry;
    entry["bodies"] = nb::make_tuple(to_text(crossing.bodies[0]), to_text(crossing.bodies[1]));
    entry["from_start"] = crossing.from_start;
    entry["first_frame"] = crossing.first_frame;
    entry["last_frame"] = crossing.last_frame;
    entry["frame_count"] = crossing.frame_count;
    entry["faces"] = nb::make_tuple(to_numpy(crossing.faces[0]), to_numpy(crossing.faces[1]));
    entry["description"] = to_text(crossing.description);
    crossings.append(entry);
  }
  return nb::make_tuple(found.frames, crossings);
}

void open_reader(Reader* self, const nb::bytes& file, bool salvage, nb::handle on_loss) {
  const auto tell = [&](const std::string& losses) { on_loss(to_text(losses)); };
  const std::string name = from_bytes(file);
  new (self) Reader(salvage ? Recording::salvage(name, tell) : Recording(name));
}

}  // namespace

void bind_recording(nb::module_& module) {
  nb::class_<Reader>(module, "Recording")
      .def("__init__", open_reader)
      .def("verify", crossings_of)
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
