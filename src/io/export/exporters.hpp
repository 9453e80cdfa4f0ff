// Every exporter takes a job, writes its file through a StagedFile, and returns a line that
// says what it wrote. export.cpp picks one by the file's extension.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "io/recording/reader.hpp"
#include "io/staged_file.hpp"
#include "stiction/recording.hpp"

namespace stiction {

struct ExportJob {
  RecordingReader& reader;
  const std::filesystem::path& file;
  const ExportOptions& options;
  /// What the options chose, in order; with no choice, all frames or the last, by format.
  std::vector<FrameInfo> frames;

  [[nodiscard]] const RecordingHeader& header() const { return reader.header(); }
  /// Throws if the user has had enough.
  void report_progress(double share) const;
  /// Reads frames[at], and reports that as the progress.
  [[nodiscard]] RecordedFrame read(std::size_t at, const FrameParts& parts = {}) const;
  /// "frame 7 (0.14 s)" or "51 frames".
  [[nodiscard]] std::string frames_text() const;
  /// The user's, with this size unless they gave one.
  [[nodiscard]] PictureOptions picture_options(int width, int height) const;
  /// Returns the path of one more file to write, unless that is the recording.
  [[nodiscard]] std::filesystem::path spared(const std::filesystem::path& other) const;
  /// Puts the file in place, and returns "Wrote FILE (SIZE): CONTENTS."
  [[nodiscard]] std::string publish(StagedFile& staged, std::string_view contents) const;
};

std::string export_csv(const ExportJob& job);
std::string export_gif(const ExportJob& job);
std::string export_gltf(const ExportJob& job);
std::string export_html(const ExportJob& job);
std::string export_obj(const ExportJob& job);
std::string export_paraview(const ExportJob& job);
std::string export_pc2(const ExportJob& job);
std::string export_png(const ExportJob& job);
std::string export_svg(const ExportJob& job);
std::string export_usd(const ExportJob& job);

}  // namespace stiction
