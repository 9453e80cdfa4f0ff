// usage: run_scenes THREADS SCENE [EXTENSION]...
// Runs a scene to a recording beside it, verifies that, and exports it. It stands in for the
// program, whose libraries for arguments and HTTP are slow to compile.
#include <cstdio>
#include <string>

#include "stiction/recording.hpp"
#include "stiction/run.hpp"

int main(int count, char** words) {
  if (count < 3) return 2;
  std::filesystem::path file = words[2];
  const stiction::Scene scene = stiction::load_scene(file);
  stiction::run(scene, {.recording = file.replace_extension(".stiction"),
                        .simulation = {.threads = std::stoi(words[1])}});
  stiction::Recording recording(file);
  std::printf("%zu crossings\n", recording.verify().crossings.size());
  for (int word = 3; word < count; ++word) {
    stiction::ExportOptions options;
    const std::string extension = words[word];
    if (extension == ".png" || extension == ".gif") options.picture = {.width = 96, .height = 96};
    std::puts(recording.export_to(file.replace_extension(extension), options).c_str());
  }
}
