#include "io/viewer/page.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <new>
#include <vector>

#include "base/errors.hpp"

namespace stiction::viewer {
namespace {

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  text.reserve(bytes.size() / 3 * 4 + 4);
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
    std::uint32_t group = 0;
    for (std::size_t byte = 0; byte < count; ++byte) {
      group |= std::uint32_t{static_cast<unsigned char>(bytes[at + byte])} << (16 - 8 * byte);
    }
    for (std::size_t digit = 0; digit < 4; ++digit) {
      text += digit <= count ? digits[(group >> (18 - 6 * digit)) & 63U] : '=';
    }
  }
  return text;
}

std::string deflated(std::string_view bytes) {
  if (bytes.size() > std::numeric_limits<uInt>::max() / 2) fail("a frame is too large for a page.");
  z_stream stream{};
  // Small differences have runs of zeros, but no other repeats that are worth the search.
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS, 8, Z_RLE) != Z_OK) {
    throw std::bad_alloc();
  }
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  const int outcome = deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  if (outcome != Z_STREAM_END) fail("cannot compress the page's data.");
  return packed;
}

std::string replaced(std::string text, std::string_view old_part, std::string_view new_part) {
  for (std::size_t at = 0; (at = text.find(old_part, at)) != std::string::npos;
       at += new_part.size()) {
    text.replace(at, old_part.size(), new_part);
  }
  return text;
}

/// Each module becomes a data URL. Such a URL has no folder, so its imports go by the map's names.
std::string import_map_entry(const PageFile& file) {
  const std::string code = replaced(std::string(file.text), "from \"./", "from \"viewer/");
  return fmt::format(R"("viewer/{}": "data:text/javascript;base64,{}")", file.name,
                     base64(fmt::format("{}//# sourceURL={}\n", code, file.name)));
}

}  // namespace

std::string page() {
  std::string html;
  std::string style;
  std::vector<std::string> modules;
  for (const PageFile& file : page_files()) {
    if (file.name.ends_with(".html")) html = file.text;
    if (file.name.ends_with(".css")) style += file.text;
    if (file.name.ends_with(".js")) modules.push_back(import_map_entry(file));
  }
  html = replaced(html, "/* style */", style);
  return replaced(html, "\"modules\": null", fmt::format("{}", fmt::join(modules, ",\n")));
}

std::string packed_resource(std::string_view name, std::string_view bytes) {
  return fmt::format("<script type=\"application/octet-stream\" id=\"/{}\">{}</script>\n", name,
                     base64(deflated(bytes)));
}

}  // namespace stiction::viewer
