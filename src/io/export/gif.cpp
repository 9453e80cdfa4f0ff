#include <fmt/core.h>
#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "base/errors.hpp"
#include "io/export/exporters.hpp"
#include "io/picture/painter.hpp"
#include "io/picture/palette.hpp"

namespace stiction {
namespace {

constexpr double shortest_seconds = 2;
constexpr double longest_seconds = 10;
constexpr double frames_a_second = 25;
constexpr std::size_t most_frames = 150;
/// In hundredths of a second. Browsers slow down any delay that is shorter.
constexpr long least_delay = 2;
constexpr long last_delay = 100;
/// The index that lets the frame before show through.
constexpr std::uint8_t unchanged = 255;

/// Encodes into memory, since no exception may cross giflib.
class GifEncoder {
 public:
  GifEncoder(const picture::Image& like, picture::Palette palette)
      : palette_(std::move(palette)),
        shown_(like.pixels.size(), unchanged),
        gif_(EGifOpen(&bytes_, append, nullptr), close) {
    std::array<GifColorType, 256> colours{};
    std::transform(palette_.colours().begin(), palette_.colours().end(), colours.begin(),
                   [](const picture::Pixel& pixel) {
                     return GifColorType{pixel[0], pixel[1], pixel[2]};
                   });
    const ColorMapObject map{colours.size(), 8, false, colours.data()};
    check(gif_ ? GIF_OK : GIF_ERROR);
    EGifSetGifVersion(gif_.get(), true);
    check(EGifPutScreenDesc(gif_.get(), like.width, like.height, 8, 0, &map));
    constexpr std::array<std::uint8_t, 3> loop_for_ever{1, 0, 0};
    check(EGifPutExtensionLeader(gif_.get(), APPLICATION_EXT_FUNC_CODE));
    check(EGifPutExtensionBlock(gif_.get(), 11, "NETSCAPE2.0"));
    check(EGifPutExtensionBlock(gif_.get(), loop_for_ever.size(), loop_for_ever.data()));
    check(EGifPutExtensionTrailer(gif_.get()));
  }

  void add(const picture::Image& image, long delay) {
    std::vector<GifPixelType> indices(shown_.size());
    for (std::size_t at = 0; at < indices.size(); ++at) {
      const std::uint8_t index = palette_.nearest(image.pixels[at]);
      indices[at] = index == shown_[at] ? unchanged : index;
      shown_[at] = index;
    }
    const GraphicsControlBlock control{DISPOSE_DO_NOT, false, static_cast<int>(delay), unchanged};
    std::array<GifByteType, 4> block{};
    EGifGCBToExtension(&control, block.data());
    check(EGifPutExtension(gif_.get(), GRAPHICS_EXT_FUNC_CODE, block.size(), block.data()));
    check(EGifPutImageDesc(gif_.get(), 0, 0, image.width, image.height, false, nullptr));
    check(EGifPutLine(gif_.get(), indices.data(), static_cast<int>(indices.size())));
  }

  [[nodiscard]] const std::string& finish() {
    check(close(gif_.release()));
    return bytes_;
  }

 private:
  static int append(GifFileType* gif, const GifByteType* data, int size) {
    try {
      static_cast<std::string*>(gif->UserData)->append(data, data + size);
      return size;
    } catch (const std::bad_alloc&) {
      return 0;
    }
  }
  static int close(GifFileType* gif) { return EGifCloseFile(gif, nullptr); }
  static void check(int status) {
    if (status != GIF_OK) fail("out of memory for the GIF. Use a smaller --size.");
  }

  picture::Palette palette_;
  std::vector<std::uint8_t> shown_;
  std::string bytes_;
  std::unique_ptr<GifFileType, int (*)(GifFileType*)> gif_;
};

}  // namespace

std::string export_gif(const ExportJob& job) {
  const PictureOptions options = job.picture_options(640, 480);
  const double span = job.frames.back().time;
  const double playing = std::clamp(span, shortest_seconds, longest_seconds);
  ExportJob kept = job;
  if (!job.options.every) {
    const auto most = std::min(most_frames, static_cast<std::size_t>(playing * frames_a_second));
    kept.frames = picture::spread(job.frames, most + 1);
  }
  StagedFile staged(job.file);
  picture::Painter painter(job.reader, kept.frames, options);
  std::vector<picture::Image> trials;
  for (const FrameInfo& frame : picture::spread(kept.frames, 5)) {
    trials.push_back(painter.paint(job.reader.frame(frame.index, {.motion = true})));
  }
  GifEncoder encoder(trials[0], picture::Palette(trials, unchanged));
  long clock = 0;
  for (std::size_t at = 0; at + 1 < kept.frames.size(); ++at) {
    const long due = std::lround(100 * playing * kept.frames[at + 1].time / span);
    const long delay = std::max(least_delay, due - clock);
    encoder.add(painter.paint(kept.read(at, {.motion = true})), delay);
    clock += delay;
  }
  encoder.add(trials.back(), last_delay);
  staged.write(encoder.finish());
  const bool thinned = kept.frames.size() < job.frames.size();
  return job.publish(
      staged, fmt::format("{}{} at {}x{}, showing {:g} s in {:g} s", kept.frames_text(),
                          thinned ? fmt::format(" of {}", job.frames.size()) : "", *options.width,
                          *options.height, span, static_cast<double>(clock) / 100));
}

}  // namespace stiction
