#include <map>

#include "convert.hpp"
#include "interruption.hpp"
#include "stiction/run.hpp"
#include "stiction/scene_source.hpp"

namespace stiction::python {
namespace {

using ByteMap = std::map<std::string, std::string>;

ByteMap from_dict(nb::handle dict) {
  ByteMap map;
  for (const auto& [key, value] : nb::cast<nb::dict>(dict))
    map[from_bytes(key)] = from_bytes(value);
  return map;
}

void add_missing(const ByteMap& map, nb::handle dict) {
  for (const auto& [key, value] : map) {
    if (!nb::cast<nb::dict>(dict).contains(to_bytes(key))) dict[to_bytes(key)] = to_bytes(value);
  }
}

/// `given` is a stiction.scene.Source, which gains the files that were read.
Scene parse(nb::handle given, const std::vector<std::string>& overrides) {
  SceneSource source{.text = from_bytes(given.attr("text")),
                     .name = from_bytes(given.attr("name")),
                     .cite_lines = nb::cast<bool>(given.attr("cite_lines")),
                     .files = from_dict(given.attr("files")),
                     .paths = from_dict(given.attr("paths"))};
  if (!given.attr("folder").is_none()) source.folder = from_bytes(given.attr("folder"));
  Scene scene;
  {
    const nb::gil_scoped_release free;
    scene = parse_scene(source, overrides);
  }
  add_missing(source.files, given.attr("files"));
  add_missing(source.paths, given.attr("paths"));
  return scene;
}

/// Returns the summary of work(options), which gets Python's callbacks.
template <class Options, class Work>
nb::str summary_of(Options options, nb::handle on_warning, nb::handle on_progress,
                   const Work& work) {
  Interruption interruption;
  options.on_warning = [&](const std::string& warning) {
    const nb::gil_scoped_acquire gil;
    on_warning(to_text(warning));
  };
  options.on_progress = [&](const RunProgress& progress) {
    return interruption.poll([&] { on_progress(progress.steps, progress.planned_steps); });
  };
  RunResult result;
  {
    const nb::gil_scoped_release free;
    result = work(options);
  }
  interruption.pass_on();
  return to_text(result.summary);
}

nb::str run_scene(const Scene& scene, const nb::bytes& recording, int threads, bool cuda,
                  bool strict, double checkpoint_every, nb::handle on_warning,
                  nb::handle on_progress) {
  const RunOptions given{.recording = from_bytes(recording),
                         .simulation = simulation_options(threads, cuda),
                         .strict = strict,
                         .checkpoint_every = checkpoint_every};
  return summary_of(given, on_warning, on_progress,
                    [&](const RunOptions& options) { return run(scene, options); });
}

nb::str resume_run(const nb::bytes& recording, std::optional<double> duration, int threads,
                   std::optional<bool> cuda, bool strict, double checkpoint_every,
                   nb::handle on_warning, nb::handle on_progress) {
  ResumeOptions given{.duration = duration,
                      .threads = threads,
                      .strict = strict,
                      .checkpoint_every = checkpoint_every};
  if (cuda) given.device = *cuda ? Device::cuda : Device::cpu;
  const std::string file = from_bytes(recording);
  return summary_of(given, on_warning, on_progress,
                    [&](const ResumeOptions& options) { return resume(file, options); });
}

nb::str describe_scene(const Scene& scene) {
  SceneDescription description;
  {
    const nb::gil_scoped_release free;
    description = describe(scene);
  }
  for (const std::string& line : description.warnings)
    description.text += "warning: " + line + "\n";
  return to_text(description.text);
}

}  // namespace

void bind_scene(nb::module_& module) {
  nb::class_<Scene>(module, "Scene")
      .def_ro("duration", &Scene::duration)
      .def_ro("time_step", &Scene::time_step)
      .def("describe", describe_scene)
      .def("run", run_scene);
  module.def("parse", parse);
  module.def("resume", resume_run);
  module.def("scene_schema", [] { return to_text(scene_schema()); });
  module.def("read_text", [](const nb::bytes& file) {
    return to_bytes(read_scene_source(from_bytes(file)).text);
  });
}

}  // namespace stiction::python
