// Gmsh's MSH format, versions 2 and 4.1, as text or binary.
#include <iterator>

#include "io/mesh/cell_list.hpp"
#include "io/mesh/read_mesh.hpp"
#include "io/text/text.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

class GmshReader {
 public:
  GmshReader(std::string_view bytes, const std::string& name) : in_(bytes, name) {}

  CellList read() {
    for (std::string_view section = in_.word(); !section.empty(); section = in_.word()) {
      if (!section.starts_with('$')) {
        in_.refuse("expected a Gmsh section such as $MeshFormat, but found {}.",
                   quoted_text(section));
      }
      const std::string end = "$End" + std::string(section.substr(1));
      const std::string kind = lower_case(section);
      const bool nodes = kind == "$nodes";
      if (kind == "$meshformat") {
        read_format();
      } else if (nodes || kind == "$elements") {
        if (version_ == 0) in_.refuse("$MeshFormat must come first.");
        in_.line();
        version_ < 3 ? read_list(nodes) : read_blocks(nodes);
      } else {
        if (!in_.skip_past(end))
          in_.refuse("{} has no end. It may have been cut off.", quoted_text(section));
        continue;
      }
      in_.expect(end);
    }
    return std::move(cells_);
  }

 private:
  void read_format() {
    version_ = in_.real();
    if (!(version_ >= 2 && version_ < 3) && version_ != 4.1) {
      in_.refuse("this is version {} of Gmsh's format. Save it as 2.2 or 4.1.", version_);
    }
    const bool binary = in_.whole() != 0;
    const std::int64_t width = in_.whole();
    if (!binary) return;
    if (width != 4 && width != 8) in_.refuse("the data size must be 4 or 8, not {}.", width);
    in_.line();
    in_.set_order(in_.take(4).front() == 1 ? std::endian::little : std::endian::big);
    int_.size = 4;
    size_.size = static_cast<std::size_t>(width);
    real_.size = version_ < 3 ? size_.size : 8;
  }

  [[nodiscard]] CellForm form_of(std::int64_t type) const {
    static constexpr auto forms = std::to_array<CellForm>(
        {{1, 2, 2},  {2, 3, 3},  {2, 4, 4},  {3, 4, 4},  {3, 8, 8},  {3, 6, 6},  {3, 5, 5},
         {1, 2, 3},  {2, 3, 6},  {2, 4, 9},  {3, 4, 10}, {3, 8, 27}, {3, 6, 18}, {3, 5, 14},
         {0, 1, 1},  {2, 4, 8},  {3, 8, 20}, {3, 6, 15}, {3, 5, 13}, {2, 3, 9},  {2, 3, 10},
         {2, 3, 12}, {2, 3, 15}, {2, 3, 15}, {2, 3, 21}, {1, 2, 4},  {1, 2, 5},  {1, 2, 6},
         {3, 4, 20}, {3, 4, 35}, {3, 4, 56}});
    if (type < 1 || type > std::ssize(forms)) {
      in_.refuse("Gmsh's element type {} is not supported. Mesh it with first-order tetrahedra.",
                 type);
    }
    return forms[static_cast<std::size_t>(type - 1)];
  }

  /// Version 2.
  void read_list(bool nodes) {
    const std::size_t count = in_.count();
    const bool binary = int_.size > 0;
    if (binary) in_.line();
    CellForm form;
    std::size_t alike = 0;
    std::size_t tags = 0;
    for (std::size_t i = 0; i < count; ++i) {
      // In a binary file, one header serves a run of elements.
      for (; !nodes && binary && alike == 0; tags = in_.count(int_)) {
        form = form_of(in_.whole(int_));
        alike = in_.count(int_);
      }
      const std::int64_t number = in_.whole(int_);
      if (nodes) {
        cells_.add_node(in_, number, in_.point(real_));
        continue;
      }
      if (binary) {
        --alike;
      } else {
        form = form_of(in_.whole());
        tags = in_.count();
      }
      in_.skip(tags, int_);
      cells_.read(in_, number, form, int_);
    }
  }

  /// Version 4.1.
  void read_blocks(bool nodes) {
    const std::size_t blocks = in_.count(size_);
    in_.skip(3, size_);
    for (std::size_t block = 0; block < blocks; ++block) {
      const std::size_t dimension = in_.count(int_);
      in_.skip(1, int_);
      const std::int64_t type = in_.whole(int_);  // For nodes, whether they carry parameters.
      const std::size_t count = in_.count(size_);
      std::vector<std::int64_t> numbers;
      for (std::size_t i = 0; i < count; ++i) {
        numbers.push_back(in_.whole(size_));
        if (!nodes) cells_.read(in_, numbers.back(), form_of(type), size_);
      }
      for (std::size_t i = 0; nodes && i < count; ++i) {
        cells_.add_node(in_, numbers[i], in_.point(real_));
        in_.skip(type == 0 ? 0 : dimension, real_);
      }
    }
  }

  Scanner in_;
  CellList cells_;
  double version_ = 0;
  NumberForm int_;
  NumberForm size_{NumberForm::Kind::unsigned_whole};
  NumberForm real_{NumberForm::Kind::real};
};

}  // namespace

CellList read_gmsh(std::string_view bytes, const std::string& name) {
  return GmshReader(bytes, name).read();
}

std::string write_gmsh(const Tetrahedra& mesh) {
  std::string text =
      fmt::format("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n{}\n", mesh.vertices.size());
  const auto out = std::back_inserter(text);
  std::size_t number = 0;
  for (const auto& [x, y, z] : mesh.vertices)
    fmt::format_to(out, "{} {} {} {}\n", ++number, x, y, z);
  fmt::format_to(out, "$EndNodes\n$Elements\n{}\n", mesh.cells.size());
  number = 0;
  for (const auto& [a, b, c, d] : mesh.cells) {
    fmt::format_to(out, "{} 4 0 {} {} {} {}\n", ++number, a + 1, b + 1, c + 1, d + 1);
  }
  return text + "$EndElements\n";
}

}  // namespace stiction
