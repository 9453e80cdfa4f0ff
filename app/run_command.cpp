#include "run_command.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <memory>
#include <system_error>

#include "console.hpp"
#include "scene_arguments.hpp"
#include "stiction/error.hpp"
#include "stiction/run.hpp"

namespace stiction::app {
namespace {

namespace fs = std::filesystem;

constexpr int most_threads = 1024;

struct RunArguments {
  SceneArguments scene;
  std::string recording;
  std::string summary;
  std::string device = "cpu";
  int threads = 0;
  bool strict = false;

  [[nodiscard]] bool prints_summary() const { return summary == "-" || summary == "/dev/stdout"; }
};

void refuse_if(bool wrong, const std::string& message) {
  if (wrong) throw Error(Error::Kind::bad_input, message);
}

RunOptions options_from(const RunArguments& given) {
  refuse_if(given.threads < 0 || given.threads > most_threads,
            fmt::format("--threads is {}. Give 1 to {}, or 0 for every core.", given.threads,
                        most_threads));
  refuse_if(given.recording == "-", "a recording cannot go to standard output. Name a file.");
  RunOptions options;
  if (given.recording.empty()) {
    options.recording = fs::path(given.scene.file).filename().replace_extension(".stiction");
  } else if (given.recording != "/dev/null") {
    options.recording = given.recording;
  }
  if (!given.prints_summary()) options.summary = given.summary;
  for (const fs::path& output : {options.recording, options.summary}) {
    std::error_code ignored;
    refuse_if(fs::equivalent(output, given.scene.file, ignored),
              fmt::format("{}: this is the scene. Choose another name.", output.string()));
  }
  options.simulation.threads = given.threads;
  options.simulation.device = given.device == "cuda" ? Device::cuda : Device::cpu;
  options.strict = given.strict;
  return options;
}

const char* plural(std::int64_t count) { return count == 1 ? "" : "s"; }

std::string progress_text(const RunProgress& progress) {
  std::string text = fmt::format("t = {:.4g} s  step {} of {}", progress.time, progress.steps,
                                 progress.planned_steps);
  if (progress.unconverged_steps > 0) {
    text += fmt::format("  {} unconverged", progress.unconverged_steps);
  }
  return text;
}

void print_accuracy(const RunResult& result) {
  const std::string worst = fmt::format("Worst residual {:.2g}, deepest penetration {:.2g} m.",
                                        result.max_residual, result.max_penetration);
  if (result.planned_steps == 0) {
    print_warning("the duration is under half a time_step, so no step was taken.");
  } else if (result.unconverged_steps == 0) {
    print_note("Every step converged. " + worst);
  } else {
    print_warning(fmt::format(
        "{} of {} step{} did not converge, first at {:g} s. {} Forces and friction in those steps "
        "are approximate: raise solver.max_iterations (or a fixed solver.iterations) or shorten "
        "time_step, and look for bodies that are wedged.",
        result.unconverged_steps, result.steps, plural(result.steps), result.first_unconverged_time,
        worst));
  }
}

void print_outcome(const RunResult& result, const fs::path& recording) {
  const std::string verb = result.steps == result.planned_steps ? "Simulated" : "Stopped after";
  const std::string wrote = recording.empty()
                                ? ""
                                : fmt::format(" Wrote {} frame{} to {}.", result.frames,
                                              plural(result.frames), recording.string());
  print_note(fmt::format("{} {:g} s ({} step{}) in {}.{}", verb, result.time, result.steps,
                         plural(result.steps), duration_text(result.seconds), wrote));
  print_accuracy(result);
}

int run_scene(const RunArguments& given) {
  RunOptions options = options_from(given);
  const Scene scene = given.scene.load();
  ProgressBar bar;
  options.on_warning = print_warning;
  options.on_progress = [&](const RunProgress& progress) {
    bar.show(static_cast<double>(progress.steps) / static_cast<double>(progress.planned_steps),
             progress_text(progress));
    return !interrupted();
  };
  catch_interrupts();
  const RunResult result = run(scene, options);
  bar.clear();
  print_outcome(result, options.recording);
  if (given.prints_summary()) print_result(result.summary);
  if (given.strict && result.unconverged_steps > 0) {
    print_error("a step did not converge, and --strict allows none.");
    return exit_failed;
  }
  return result.steps < result.planned_steps ? interrupted_status() : exit_done;
}

}  // namespace

Command run_command() {
  const auto given = std::make_shared<RunArguments>();
  return {
      "run", "Simulate a scene and write a recording",
      given->scene.with({
          {"-o,--output", "RECORDING",
           "By default the scene's name with .stiction, here; /dev/null for none",
           &given->recording},
          {"--summary", "FILE", "Write the summary as JSON; - for standard output",
           &given->summary},
          {"--threads", "N", "By default every core; results do not depend on it", &given->threads},
          {"--device", "D", "cpu (the default) or cuda", &given->device, {"cpu", "cuda"}},
          {"--strict", "", "Stop with status 1 at the first step that does not converge",
           &given->strict},
      }),
      [given] { return run_scene(*given); }};
}

}  // namespace stiction::app
