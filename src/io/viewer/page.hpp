// The page in one piece, from the files of viewer/ that the build embeds.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace stiction::viewer {

struct PageFile {
  std::string_view name;
  std::string_view text;
};

/// Defined in a file that cmake/embed.cmake writes.
[[nodiscard]] std::span<const PageFile> page_files();

/// With no resources after it, the page asks its server for them.
[[nodiscard]] std::string page();

/// An element to follow the page, with one resource in it, deflated.
[[nodiscard]] std::string packed_resource(std::string_view name, std::string_view bytes);

}  // namespace stiction::viewer
