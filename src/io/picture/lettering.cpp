#include "io/picture/lettering.hpp"

#include <stb_truetype.h>

#include <cmath>
#include <vector>

#include "io/text/text.hpp"

// The font is part of the program, so that a picture is the same on every machine.
asm(".pushsection .rodata\n"
    "stiction_font: .incbin \"" STICTION_FONT
    "\"\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden"))) const unsigned char stiction_font[];

namespace stiction::picture {
namespace {

const stbtt_fontinfo* font() {
  static const stbtt_fontinfo loaded = [] {
    stbtt_fontinfo info{};
    stbtt_InitFont(&info, stiction_font, 0);
    return info;
  }();
  return &loaded;
}

std::u32string characters(std::string_view text) { return code_points(text).value_or(U"?"); }

double advance(int code, float scale) {
  int units = 0;
  stbtt_GetCodepointHMetrics(font(), code, &units, nullptr);
  return units * static_cast<double>(scale);
}

}  // namespace

double text_width(std::string_view text, double size) {
  const float scale = stbtt_ScaleForPixelHeight(font(), static_cast<float>(size));
  double width = 0;
  for (const char32_t code : characters(text)) width += advance(static_cast<int>(code), scale);
  return width;
}

void draw_text(Image& image, std::string_view text, double left, double middle, double size,
               const Colour& colour) {
  const float scale = stbtt_ScaleForPixelHeight(font(), static_cast<float>(size));
  const auto baseline = static_cast<int>(std::lround(middle + 0.31 * size));
  for (const char32_t character : characters(text)) {
    const auto code = static_cast<int>(character);
    const auto pen = static_cast<int>(std::floor(left));
    int width = 0;
    int height = 0;
    int offset_x = 0;
    int offset_y = 0;
    unsigned char* coverage =
        stbtt_GetCodepointBitmapSubpixel(font(), scale, scale, static_cast<float>(left - pen), 0,
                                         code, &width, &height, &offset_x, &offset_y);
    for (int at = 0; coverage != nullptr && at < width * height; ++at) {
      image.blend(pen + offset_x + at % width, baseline + offset_y + at / width, colour,
                  coverage[at] / 255.0);
    }
    stbtt_FreeBitmap(coverage, nullptr);
    left += advance(code, scale);
  }
}

}  // namespace stiction::picture
