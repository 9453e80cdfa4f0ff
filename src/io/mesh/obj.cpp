// Wavefront OBJ. All objects and groups of a file make one mesh.
#include <fmt/format.h>

#include "base/errors.hpp"
#include "io/mesh/formats.hpp"
#include "io/mesh/obj_layout.hpp"
#include "io/mesh/read_mesh.hpp"
#include "io/text/text.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

/// Statements that do not change the surface: looks, grouping, points, lines and curves.
bool is_decoration(std::string_view keyword) {
  static constexpr auto keywords = std::to_array<std::string_view>(
      {"vt",     "vn",     "vp",     "vc",       "g",        "o",          "s",         "mg",
       "usemtl", "mtllib", "usemap", "maplib",   "l",        "p",          "lod",       "bevel",
       "cstype", "deg",    "bmat",   "step",     "curv",     "curv2",      "parm",      "end",
       "ctech",  "stech",  "off",    "c_interp", "d_interp", "shadow_obj", "trace_obj", ""});
  return std::find(keywords.begin(), keywords.end(), keyword) != keywords.end();
}

class ObjReader {
 public:
  explicit ObjReader(const std::string& name) : name_(name) {}

  Polygons read(std::string_view text) {
    std::string statement;
    while (!text.empty()) {
      ++line_;
      const std::string_view line = take_line(text);
      statement += trimmed(line.substr(0, line.find('#')));
      if (statement.ends_with('\\') && !text.empty()) {
        statement.back() = ' ';
        continue;
      }
      read_statement(statement);
      statement.clear();
    }
    // A face may come before its vertices, so this waits for the end.
    if (highest_ > static_cast<std::int64_t>(mesh_.vertices.size())) {
      refuse("{}:{}: a face uses vertex {}, but the file has {}.", name_, highest_line_, highest_,
             mesh_.vertices.size());
    }
    mesh_.layout = layout_.finish();
    return std::move(mesh_);
  }

 private:
  void read_statement(std::string_view words) {
    const std::string keyword = lower_case(take_word(words));
    if (keyword == "o" || keyword == "g") {
      std::vector<FaceRun>& runs = keyword == "o" ? mesh_.object_runs : mesh_.group_runs;
      runs.push_back({std::string(trimmed(words)), mesh_.ends.size()});
    }
    layout_.read(keyword, words, mesh_.vertices.size());
    if (keyword == "v") {
      mesh_.vertices.push_back(take_vertex(words, name_, line_));
      // A weight or a colour may follow.
      for (auto word = take_word(words); !word.empty(); word = take_word(words)) {
        if (parse_number(word, DecimalMark::point_or_comma)) continue;
        refuse("{}:{}: unexpected {} after a vertex.", name_, line_, quoted_text(word));
      }
    } else if (keyword == "f" || keyword == "fo") {
      read_face(words);
    } else if (keyword == "surf") {
      refuse("{}:{}: this is a free-form surface. Export it as polygons.", name_, line_);
    } else if (!is_decoration(keyword)) {
      refuse("{}:{}: {} is not an OBJ statement. Remove the line, or start it with #.", name_,
             line_, quoted_text(keyword));
    }
  }

  void read_face(std::string_view words) {
    const std::size_t before = mesh_.corners.size();
    for (auto word = take_word(words); !word.empty(); word = take_word(words)) {
      const auto given = parse_integer<std::int64_t>(word.substr(0, word.find('/')));
      if (!given) refuse("{}:{}: {} is not a vertex number.", name_, line_, quoted_text(word));
      const auto so_far = static_cast<std::int64_t>(mesh_.vertices.size());
      const std::int64_t number = *given < 0 ? so_far + 1 + *given : *given;
      if (number < 1) {
        refuse("{}:{}: there is no vertex {}. They count from 1, or back from -1.", name_, line_,
               *given);
      }
      if (number > highest_) {
        highest_ = number;
        highest_line_ = line_;
      }
      mesh_.corners.push_back(static_cast<std::uint32_t>(number - 1));
    }
    if (mesh_.corners.size() < before + 3) {
      refuse("{}:{}: a face needs at least three corners.", name_, line_);
    }
    mesh_.end_face();
  }

  const std::string& name_;
  Polygons mesh_;
  ObjLayoutReader layout_;
  std::size_t line_ = 0;
  std::int64_t highest_ = 0;
  std::size_t highest_line_ = 0;
};

}  // namespace

Polygons read_obj(std::string_view bytes, const std::string& name) {
  return ObjReader(name).read(decode_text(bytes, name));
}

std::string write_obj(const Triangles& mesh) {
  const MeshLayout& layout = mesh.layout;
  std::string text;
  for (const Vector3& vertex : mesh.vertices) text += fmt::format("v {}\n", fmt::join(vertex, " "));
  for (const auto& [u, v] : layout.uvs) text += fmt::format("vt {} {}\n", u, v);
  std::size_t corner = 0;
  for (const std::uint32_t size : layout.sizes) {
    text += 'f';
    for (const std::size_t end = corner + size; corner < end; ++corner) {
      text += fmt::format(" {}", layout.corners.at(corner) + 1);
      if (!layout.corner_uvs.empty()) text += fmt::format("/{}", layout.corner_uvs.at(corner) + 1);
    }
    text += '\n';
  }
  if (layout.sizes.empty()) {
    for (const auto& [a, b, c] : mesh.faces)
      text += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
  }
  for (const auto& [name, vertices] : layout.groups) {
    text += fmt::format("g {}\n", name);
    for (const std::uint32_t vertex : vertices) text += fmt::format("p {}\n", vertex + 1);
  }
  return text;
}

}  // namespace stiction
