#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "base/errors.hpp"
#include "io/export/exporters.hpp"
#include "io/recording/deformed.hpp"
#include "io/staged_file.hpp"
#include "io/text/text.hpp"
#include "io/wording.hpp"
#include "stiction/recording.hpp"

namespace stiction {
namespace {

/// The options that a format has a use for. It refuses the others.
enum Takes : unsigned {
  takes_frame = 1U << 0U,
  takes_every = 1U << 1U,
  takes_table = 1U << 2U,
  takes_picture = 1U << 3U,
  takes_max_size = 1U << 4U,
  takes_colour = 1U << 5U,
  takes_body = 1U << 6U,
};

enum class ByDefault { all_frames, last_frame };

struct Exporter {
  std::string_view extension;
  std::string (*write)(const ExportJob&);
  ByDefault by_default;
  unsigned takes;
};

constexpr std::array exporters{
    Exporter{".csv", export_csv, ByDefault::all_frames, takes_frame | takes_every | takes_table},
    Exporter{".obj", export_obj, ByDefault::last_frame, takes_frame},
    Exporter{".html", export_html, ByDefault::all_frames,
             takes_frame | takes_every | takes_max_size},
    Exporter{".png", export_png, ByDefault::last_frame, takes_frame | takes_every | takes_picture},
    Exporter{".gif", export_gif, ByDefault::all_frames, takes_every | takes_picture},
    Exporter{".svg", export_svg, ByDefault::last_frame, 0},
    Exporter{".pvd", export_paraview, ByDefault::all_frames, takes_frame | takes_every},
    Exporter{".glb", export_gltf, ByDefault::all_frames, takes_frame | takes_every | takes_colour},
    Exporter{".pc2", export_pc2, ByDefault::all_frames, takes_body},
    Exporter{".usda", export_usd, ByDefault::all_frames, takes_body},
};

const Exporter& exporter_for(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  std::vector<std::string_view> known;
  for (const Exporter& exporter : exporters) {
    if (exporter.extension == extension) return exporter;
    known.push_back(exporter.extension);
  }
  refuse("{}: the extension names no format. Use one of {}.", file.string(),
         fmt::join(known, ", "));
}

void check_spared(const RecordingReader& reader, const std::filesystem::path& file) {
  if (same_file(file, reader.file())) {
    refuse("{}: the export would replace the recording. Choose another name.", file.string());
  }
}

void check_options(const Exporter& exporter, const ExportOptions& options) {
  const auto check = [&](unsigned option, bool given, const char* what) {
    if (given && (exporter.takes & option) == 0) {
      refuse("an export to {} has no use for {}. Leave that out.", exporter.extension, what);
    }
  };
  check(takes_frame, options.frame.has_value(), "--frame");
  check(takes_every, options.every.has_value(), "--every");
  check(takes_table, options.table != Table::bodies, "--table");
  check(takes_body, !options.body.empty(), "--body");
  check(takes_max_size, options.max_megabytes.has_value(), "--max-megabytes");
  const PictureOptions plain{.colour = options.picture.colour};
  check(takes_picture, options.picture != plain, "the options of a picture");
  check(takes_picture | takes_colour, plain.colour != Colouring::automatic, "--colour");
  if (options.frame && options.every) refuse("give --frame or --every, not both.");
  if (options.every && *options.every < 1) {
    refuse("--every is {}, but must be 1 or more.", *options.every);
  }
}

std::vector<FrameInfo> chosen_frames(RecordingReader& reader, const Exporter& exporter,
                                     const ExportOptions& options) {
  if (options.frame || (!options.every && exporter.by_default == ByDefault::last_frame)) {
    return {reader.frame_info(reader.index_of_stored(options.frame.value_or(-1)))};
  }
  std::vector<FrameInfo> frames = reader.frame_infos();
  const std::int64_t last = frames.back().index;
  std::erase_if(frames, [&](const FrameInfo& frame) {
    return frame.index % options.every.value_or(1) != 0 && frame.index != last;
  });
  return frames;
}

}  // namespace

void ExportJob::report_progress(double share) const {
  if (options.on_progress && !options.on_progress(share)) {
    fail("{}: the export was stopped, and nothing was written.", file.string());
  }
}

RecordedFrame ExportJob::read(std::size_t at, const FrameParts& parts) const {
  report_progress(static_cast<double>(at) / static_cast<double>(frames.size()));
  return reader.frame(frames[at].index, parts);
}

std::string ExportJob::frames_text() const {
  return frames.size() == 1 ? fmt::format("frame {} ({:g} s)",
                                          reader.stored_number(frames[0].index), frames[0].time)
                            : counted(frames.size(), "frame");
}

PictureOptions ExportJob::picture_options(int width, int height) const {
  PictureOptions picture = options.picture;
  picture.width = picture.width.value_or(width);
  picture.height = picture.height.value_or(height);
  return picture;
}

std::filesystem::path ExportJob::spared(const std::filesystem::path& other) const {
  check_spared(reader, other);
  return other;
}

std::string ExportJob::publish(StagedFile& staged, std::string_view contents) const {
  staged.publish();
  return fmt::format("Wrote {} ({}): {}.", file.string(), file_size_text(staged.size()), contents);
}

Recording::Recording(const std::filesystem::path& file)
    : reader_(std::make_shared<RecordingReader>(file)) {}

Recording::Recording(std::shared_ptr<RecordingReader> reader) : reader_(std::move(reader)) {}

Recording Recording::salvage(const std::filesystem::path& file,
                             const std::function<void(const std::string&)>& on_loss) {
  auto reader = std::make_shared<RecordingReader>(file, sql::Access::salvage);
  if (on_loss && !reader->losses().empty()) on_loss(reader->losses());
  return Recording(std::move(reader));
}

std::int64_t Recording::frame_count() const { return reader_->frame_count(); }

std::optional<std::string> Recording::summary() const { return reader_->summary(); }

std::string Recording::export_to(const std::filesystem::path& file, const ExportOptions& options) {
  check_spared(*reader_, file);
  const Exporter& exporter = exporter_for(file);
  check_options(exporter, options);
  const Colouring colouring = options.picture.colour;
  if (colouring == Colouring::stress || colouring == Colouring::strain) {
    require_deforming_body(reader_->header(), "colouring by stress or strain");
  }
  return exporter.write({*reader_, file, options, chosen_frames(*reader_, exporter, options)});
}

}  // namespace stiction
