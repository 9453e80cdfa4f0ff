#include "io/mesh/obj_layout.hpp"

#include <algorithm>
#include <optional>

#include "io/text/text.hpp"

namespace stiction {
namespace {

constexpr std::uint32_t no_index = ~std::uint32_t{0};

/// From 0. OBJ counts from 1, or back from the last so far.
std::uint32_t index_in(std::string_view word, std::size_t so_far) {
  const std::int64_t given =
      parse_integer<std::int32_t>(word.substr(0, word.find('/'))).value_or(0);
  const std::int64_t index = given < 0 ? static_cast<std::int64_t>(so_far) + given : given - 1;
  return index < 0 ? no_index : static_cast<std::uint32_t>(index);
}

}  // namespace

void ObjLayoutReader::read(std::string_view keyword, std::string_view words, std::size_t vertices) {
  const bool face = keyword == "f" || keyword == "fo";
  if (keyword == "vt") {
    for (double& value : layout_.uvs.emplace_back()) {
      value = parse_number(take_word(words), DecimalMark::point_or_comma).value_or(0);
    }
  } else if (keyword == "g" || keyword == "o") {
    groups_.clear();
    for (auto name = take_word(words); keyword == "g" && !name.empty(); name = take_word(words)) {
      groups_.push_back(&layout_.groups[std::string(name)]);
    }
  } else if (face || keyword == "l" || keyword == "p") {
    for (auto word = take_word(words); !word.empty(); word = take_word(words)) {
      if (const std::uint32_t vertex = index_in(word, vertices); vertex != no_index) {
        for (std::vector<std::uint32_t>* group : groups_) group->push_back(vertex);
      }
      if (!face) continue;
      const std::size_t slash = word.find('/');
      layout_.corner_uvs.push_back(slash == std::string_view::npos
                                       ? no_index
                                       : index_in(word.substr(slash + 1), layout_.uvs.size()));
    }
  }
}

MeshLayout ObjLayoutReader::finish() {
  std::erase_if(layout_.groups, [](const auto& group) { return group.second.empty(); });
  for (auto& [name, vertices] : layout_.groups) {
    std::sort(vertices.begin(), vertices.end());
    vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());
  }
  const auto count = static_cast<std::uint32_t>(layout_.uvs.size());
  std::vector<std::uint32_t>& corners = layout_.corner_uvs;
  const auto lacks_uv = [count](std::uint32_t uv) { return uv >= count; };
  if (std::all_of(corners.begin(), corners.end(), lacks_uv)) {
    corners.clear();
    layout_.uvs.clear();
  } else if (std::any_of(corners.begin(), corners.end(), lacks_uv)) {
    std::replace_if(corners.begin(), corners.end(), lacks_uv, count);
    layout_.uvs.push_back({0, 0});
  }
  return std::move(layout_);
}

}  // namespace stiction
