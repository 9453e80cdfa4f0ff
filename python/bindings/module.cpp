// The private half of the Python package. python/stiction gives it types, defaults and its manual.
#include "convert.hpp"
#include "stiction/error.hpp"

namespace stiction::python {
namespace {

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const char* name = error.kind() == Error::Kind::bad_input ? "SceneError" : "SimulationError";
    const nb::object type = nb::module_::import_("stiction.errors").attr(name);
    PyErr_SetObject(type.ptr(), to_text(error.what()).ptr());
  }
}

}  // namespace

NB_MODULE(_core, module) {  // NOLINT: the macro's own code
  // Notebooks and test runners keep objects alive past the interpreter's end.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate_error);
  module.attr("version") = STICTION_VERSION;
  bind_scene(module);
  bind_simulation(module);
  bind_recording(module);
}

}  // namespace stiction::python
