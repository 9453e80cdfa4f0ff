#include <fmt/core.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <system_error>
#include <vector>

#include "commands.hpp"
#include "console.hpp"
#include "scene_arguments.hpp"
#include "stiction/error.hpp"
#include "stiction/run.hpp"

namespace stiction::app {
namespace {

namespace fs = std::filesystem;

constexpr int most_threads = 1024;

void refuse_if(bool wrong, const std::string& message) {
  if (wrong) throw Error(Error::Kind::bad_input, message);
}

/// Those of `run` and of `resume`.
struct RunArguments {
  SceneArguments scene;
  std::string recording;
  std::optional<double> duration;
  std::string summary;
  std::string device;
  int threads = 0;
  bool strict = false;
  double checkpoint_every = RunOptions().checkpoint_every;

  /// `own`, followed by the arguments that the two commands share.
  std::vector<Argument> after(std::vector<Argument> own, const char* device_help) {
    own.insert(
        own.end(),
        {{"--summary", "FILE", "Write the summary as JSON; - for standard output", &summary},
         {"--threads", "N", "By default every core; results do not depend on it", &threads},
         {"--device", "D", device_help, &device, {"cpu", "cuda"}},
         {"--strict", "", "Stop with status 1 at the first step that does not converge", &strict},
         {"--checkpoint-every", "SECONDS", "By the clock; 60 by default", &checkpoint_every}});
    return own;
  }

  [[nodiscard]] bool prints_summary() const { return summary == "-" || summary == "/dev/stdout"; }
  [[nodiscard]] fs::path summary_file() const { return prints_summary() ? "" : summary; }
  [[nodiscard]] Device chosen_device() const {
    return device == "cuda" ? Device::cuda : Device::cpu;
  }
  [[nodiscard]] int checked_threads() const {
    refuse_if(
        threads < 0 || threads > most_threads,
        fmt::format("--threads is {}. Give 1 to {}, or 0 for every core.", threads, most_threads));
    return threads;
  }
};

RunOptions options_from(const RunArguments& given) {
  refuse_if(given.recording == "-", "a recording cannot go to standard output. Name a file.");
  RunOptions options{.summary = given.summary_file(),
                     .simulation = {given.checked_threads(), given.chosen_device()},
                     .strict = given.strict,
                     .checkpoint_every = given.checkpoint_every};
  if (given.recording.empty()) {
    options.recording = fs::path(given.scene.file).filename().replace_extension(".stiction");
  } else if (given.recording != "/dev/null") {
    options.recording = given.recording;
  }
  for (const fs::path& output : {options.recording, options.summary}) {
    std::error_code ignored;
    refuse_if(fs::equivalent(output, given.scene.file, ignored),
              fmt::format("{}: this is the scene. Choose another name.", output.string()));
  }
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
  const bool finished = result.steps == result.planned_steps;
  const std::int64_t taken = result.steps - result.resumed_steps;
  if (finished && taken == 0 && result.steps > 0) {
    print_note(fmt::format("{} is complete, at {:g} s. To extend it, give a longer --duration.",
                           recording.string(), result.time));
    return;
  }
  std::string line = fmt::format(
      "{} {:g} s ({} {}step{}) in {}.", finished ? "Simulated" : "Stopped after", result.time,
      taken, result.resumed_steps > 0 ? "more " : "", plural(taken), duration_text(result.seconds));
  if (!recording.empty()) {
    line += fmt::format(" Wrote {} frame{} to {}.", result.frames, plural(result.frames),
                        recording.string());
    if (!finished) line += " `stiction resume` continues it.";
  }
  print_note(line);
  print_accuracy(result);
}

/// Carries out `work`, which calls `run` or `resume` with the options, and reports on it.
template <class Options, class Work>
int watch(const RunArguments& given, const fs::path& recording, Options& options,
          const Work& work) {
  ProgressBar bar;
  options.on_warning = [&](const std::string& warning) {
    bar.clear();
    print_warning(warning);
  };
  options.on_progress = [&](const RunProgress& progress) {
    bar.show(static_cast<double>(progress.steps) / static_cast<double>(progress.planned_steps),
             progress_text(progress));
    return !interrupted();
  };
  catch_interrupts();
  const RunResult result = work();
  bar.clear();
  print_outcome(result, recording);
  if (given.prints_summary()) print_result(result.summary);
  if (given.strict && result.unconverged_steps > 0) {
    print_error("a step did not converge, and --strict allows none.");
    return exit_failed;
  }
  return result.steps < result.planned_steps ? interrupted_status() : exit_done;
}

int run_scene(const RunArguments& given) {
  RunOptions options = options_from(given);
  const Scene scene = given.scene.load();
  return watch(given, options.recording, options, [&] { return run(scene, options); });
}

int resume_run(const RunArguments& given) {
  ResumeOptions options{.duration = given.duration,
                        .summary = given.summary_file(),
                        .threads = given.checked_threads(),
                        .strict = given.strict,
                        .checkpoint_every = given.checkpoint_every};
  if (!given.device.empty()) options.device = given.chosen_device();
  return watch(given, given.recording, options, [&] { return resume(given.recording, options); });
}

}  // namespace

Command run_command() {
  const auto given = std::make_shared<RunArguments>();
  const Argument output{"-o,--output", "RECORDING",
                        "By default the scene's name with .stiction, here; /dev/null for none",
                        &given->recording};
  return {"run", "Simulate a scene and write a recording",
          given->after(given->scene.with({output}), "cpu (the default) or cuda"),
          [given] { return run_scene(*given); }};
}

Command resume_command() {
  const auto given = std::make_shared<RunArguments>();
  return {"resume", "Continue a run that was stopped or killed, or extend one",
          given->after({{"RECORDING", "", "What `stiction run` wrote", &given->recording},
                        {"--duration", "SECONDS", "Of the whole run, in place of the scene's",
                         &given->duration}},
                       "cpu or cuda; by default the one that the run last used"),
          [given] { return resume_run(*given); }};
}

}  // namespace stiction::app
