#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <memory>

#include "commands.hpp"
#include "console.hpp"
#include "read_recording.hpp"
#include "stiction/error.hpp"
#include "stiction/recording.hpp"

namespace stiction::app {
namespace {

// In the order of Table and of Colouring.
std::vector<std::string> tables() {
  return {"bodies",   "contacts", "joints", "sinks", "steps",
          "vertices", "elements", "pairs",  "pins"};
}
std::vector<std::string> colourings() {
  return {"auto", "body", "speed", "force", "stress", "strain"};
}

struct ExportArguments {
  std::string recording;
  std::string file;
  std::string table = "bodies";
  std::string colouring = "auto";
  std::string size;
  ExportOptions options;
};

template <class Enum>
Enum chosen(const std::vector<std::string>& choices, const std::string& choice) {
  return static_cast<Enum>(std::find(choices.begin(), choices.end(), choice) - choices.begin());
}

void read_size(const std::string& text, PictureOptions& picture) {
  int width = 0;
  int height = 0;
  const char* end = text.data() + text.size();
  const char* cross = std::from_chars(text.data(), end, width).ptr;
  if (cross == end || *cross != 'x' || std::from_chars(cross + 1, end, height).ptr != end) {
    throw Error(Error::Kind::bad_input,
                fmt::format("--size is \"{}\". Give a width and a height, as in 1280x720.", text));
  }
  picture.width = width;
  picture.height = height;
}

int export_recording(const ExportArguments& given) {
  ExportOptions options = given.options;
  options.table = chosen<Table>(tables(), given.table);
  options.picture.colour = chosen<Colouring>(colourings(), given.colouring);
  if (!given.size.empty()) read_size(given.size, options.picture);
  ProgressBar bar;
  options.on_progress = [&](double share) {
    bar.show(share);
    return !interrupted();
  };
  catch_interrupts();
  const std::string report = read_recording(given.recording, bar, [&](Recording recording) {
    return recording.export_to(given.file, options);
  });
  bar.clear();
  print_note(report);
  return exit_done;
}

constexpr const char* formats = R"(Formats:
  .csv   a table, with a row for each body and frame unless --table says otherwise
  .obj   the triangles of one frame
  .html  the viewer, as one file that needs no server
  .png   a picture of one frame; with --every, a numbered picture of each
  .gif   an animation
  .svg   plots of energy, residual, iterations, penetration and contacts
  .pvd   a series for ParaView, with a folder of .vtu files beside it
  .glb   animated glTF, for Blender and the like
  .pc2   a point cache of one cloth, which plays on the mesh that it came from
  .usda  animated USD of all cloth, with its own faces and UVs)";

}  // namespace

Command export_command() {
  const auto given = std::make_shared<ExportArguments>();
  ExportOptions& options = given->options;
  PictureOptions& picture = options.picture;
  return {
      "export",
      "Convert a recording to a table, a mesh, a picture or an animation",
      {
          {"RECORDING", "", "What `stiction run` wrote", &given->recording},
          {"OUT", "", "The file to write; its extension picks the format", &given->file},
          {"--frame", "N", "This frame alone; 0 is the start and -1 the last", &options.frame},
          {"--every", "N", "Every Nth frame, and the last", &options.every},
          {"--table", "T",
           "For .csv: bodies (the default), contacts, pairs, pins, joints, sinks, steps, vertices "
           "or elements",
           &given->table, tables()},
          {"--body", "NAME", "For .pc2 and .usda: this cloth or animated body alone",
           &options.body},
          {"--max-megabytes", "N",
           "For .html: frames are left out to stay within it; 50 by default",
           &options.max_megabytes},
          {"--size", "WxH", "Of a picture, in pixels", &given->size},
          {"--azimuth", "DEGREES", "Of the camera, anticlockwise from +x; -60 by default",
           &picture.azimuth_degrees},
          {"--elevation", "DEGREES", "Of the camera, above the horizon; 22 by default",
           &picture.elevation_degrees},
          {"--zoom", "FACTOR", "Above 1 to move closer", &picture.zoom},
          {"--colour,--color", "BY", "auto (the default), body, speed, force, stress or strain",
           &given->colouring, colourings()},
          {"--cut", "", "Leave out the nearer half of the moving bodies", &picture.cut},
          {"--hide", "BODY", "Leave a body and its copies out of a picture; may be repeated",
           &picture.hide},
      },
      [given] { return export_recording(*given); },
      formats};
}

}  // namespace stiction::app
