#include <fmt/core.h>
#include <stb_image_write.h>

#include <deque>

#include "base/errors.hpp"
#include "io/export/exporters.hpp"
#include "io/picture/painter.hpp"
#include "io/wording.hpp"

namespace stiction {
namespace {

std::string encoded(const picture::Image& image) {
  std::string bytes;
  const auto append = [](void* target, void* data, int size) {
    static_cast<std::string*>(target)->append(static_cast<const char*>(data), size);
  };
  if (stbi_write_png_to_func(append, &bytes, image.width, image.height, 3, image.pixels.data(),
                             0) == 0) {
    fail("out of memory for a picture of {}x{} pixels.", image.width, image.height);
  }
  return bytes;
}

/// Numbered with no gaps, as video encoders want.
std::filesystem::path numbered(const std::filesystem::path& file, std::size_t number) {
  return file.parent_path() /
         fmt::format("{}_{:04}{}", file.stem().string(), number, file.extension().string());
}

}  // namespace

std::string export_png(const ExportJob& job) {
  const PictureOptions options = job.picture_options(1280, 800);
  const bool series = job.options.every.has_value();
  picture::Painter painter(job.reader, job.frames, options);
  std::deque<StagedFile> files;
  std::uint64_t size = 0;
  for (std::size_t at = 0; at < job.frames.size(); ++at) {
    StagedFile& file = files.emplace_back(job.spared(series ? numbered(job.file, at) : job.file));
    file.write(encoded(painter.paint(job.read(at, {.motion = true}))));
    file.close();
    size += file.size();
  }
  const std::string contents =
      fmt::format("{} at {}x{}", job.frames_text(), *options.width, *options.height);
  if (!series) return job.publish(files.front(), contents);
  for (StagedFile& file : files) file.publish();
  return fmt::format("Wrote {} to {} ({}): {}.", numbered(job.file, 0).string(),
                     numbered(job.file, files.size() - 1).string(), file_size_text(size), contents);
}

}  // namespace stiction
