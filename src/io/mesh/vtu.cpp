// VTK's XML unstructured grid (.vtu): text, base64 or appended data, plain or packed by zlib.
#include <tinyxml2.h>
#include <zlib.h>

#include "base/errors.hpp"
#include "io/limits.hpp"
#include "io/mesh/vtk.hpp"
#include "io/wording.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

using tinyxml2::XMLElement;

constexpr std::size_t most_inflation = 1100;  // Deflate cannot pack tighter than 1032 to 1.

std::string_view attribute(const XMLElement& element, const char* name, const char* usual = "") {
  const char* value = element.Attribute(name);
  return value != nullptr ? value : usual;
}

/// Bytes as they lie, or decoded from base64, which VTK pads after a header as well as at the end.
class ByteSource {
 public:
  ByteSource(std::string_view data, bool base64, const std::string& name)
      : data_(data), base64_(base64), name_(name) {}

  std::string take(std::size_t count) {
    if (!base64_) {
      spare_ = data_.substr(0, count);
      data_.remove_prefix(spare_.size());
    }
    for (; base64_ && spare_.size() < count && !data_.empty(); data_.remove_prefix(1)) {
      decode(data_.front());
    }
    if (spare_.size() < count)
      refuse("{}: its data ends too soon. It may have been cut off.", name_);
    std::string taken = spare_.substr(0, count);
    spare_.erase(0, count);
    return taken;
  }

 private:
  void decode(char letter) {
    constexpr std::string_view digits =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    if (letter == '=') bit_count_ = 0;
    if (std::string_view("= \t\r\n").find(letter) != std::string_view::npos) return;
    const std::size_t value = digits.find(letter);
    if (value == std::string_view::npos) refuse("{}: its base64 is damaged or cut off.", name_);
    bits_ = (bits_ << 6U) | value;
    bit_count_ += 6;
    if (bit_count_ < 8) return;
    bit_count_ -= 8;
    spare_ += static_cast<char>(bits_ >> bit_count_);
  }

  std::string_view data_;
  bool base64_;
  const std::string& name_;
  std::string spare_;
  std::size_t bits_ = 0;
  unsigned bit_count_ = 0;
};

class VtuReader {
 public:
  VtuReader(std::string_view bytes, const std::string& name) : name_(name) {
    // Raw data is not XML, so it is cut off before parsing.
    std::string xml(bytes);
    const std::size_t mark = bytes.find('_', bytes.find('>', bytes.find("<AppendedData")));
    if (mark != std::string_view::npos) {
      appended_ = bytes.substr(mark + 1);
      xml.replace(mark, xml.size(), "</AppendedData></VTKFile>");
    }
    if (document_.Parse(xml.data(), xml.size()) != tinyxml2::XML_SUCCESS ||
        document_.RootElement() == nullptr) {
      refuse("{}:{}: this is not well-formed XML. It may have been cut off.", name,
             std::max(document_.ErrorLineNum(), 1));
    }
  }

  CellList read() {
    const XMLElement& grid = child(root(), "UnstructuredGrid");
    const std::string_view compressor = attribute(root(), "compressor");
    if (!compressor.empty() && compressor != "vtkZLibDataCompressor") {
      refuse("{}: it is packed by {}. Save it with zlib, or unpacked.", name_,
             quoted_text(compressor));
    }
    for (const XMLElement* piece = &child(grid, "Piece"); piece != nullptr;
         piece = piece->NextSiblingElement("Piece")) {
      read_piece(*piece);
    }
    return std::move(list_);
  }

 private:
  [[nodiscard]] const XMLElement& root() const { return *document_.RootElement(); }

  [[nodiscard]] const XMLElement& child(const XMLElement& parent, const char* tag,
                                        const char* named = nullptr) const {
    const XMLElement* found = parent.FirstChildElement(tag);
    while (found != nullptr && named != nullptr && attribute(*found, "Name") != named) {
      found = found->NextSiblingElement(tag);
    }
    if (found == nullptr) {
      refuse("{}:{}: {} holds no {}.", name_, parent.GetLineNum(), quoted_text(parent.Name()),
             named != nullptr ? named : tag);
    }
    return *found;
  }

  [[nodiscard]] Scanner scanner(std::string_view bytes, const XMLElement& element) const {
    Scanner in(bytes, fmt::format("{}:{}", name_, element.GetLineNum()));
    in.omit_places();
    if (attribute(root(), "byte_order") == "BigEndian") in.set_order(std::endian::big);
    return in;
  }

  [[nodiscard]] static std::size_t size_in(Scanner in, NumberForm form = {}) {
    const std::int64_t size = in.whole(form);
    if (size < 0) in.refuse("a size cannot be {}.", size);
    return static_cast<std::size_t>(size);
  }

  [[nodiscard]] std::string unpack(ByteSource source, const XMLElement& array) {
    const Scanner place = scanner("", array);
    const NumberForm header = vtk_number_form(place, attribute(root(), "header_type", "UInt32"));
    const auto next = [&] { return size_in(scanner(source.take(header.size), array), header); };
    const auto admit = [&](double size) {
      if ((unpacked_ += size) <= limits::file_bytes) return;
      place.refuse("its arrays unpack to more than {}. Use a coarser mesh.",
                   file_size_text(limits::file_bytes));
    };
    if (attribute(root(), "compressor").empty()) {
      std::string plain = source.take(next());
      admit(static_cast<double>(plain.size()));
      return plain;
    }
    const std::size_t blocks = next();
    const std::size_t full = next();
    const std::size_t last = next();
    admit(static_cast<double>(blocks) * static_cast<double>(std::max(full, last)));
    std::vector<std::size_t> sizes;
    while (sizes.size() < blocks) sizes.push_back(next());
    std::string bytes;
    for (std::size_t block = 0; block < blocks; ++block) {
      const std::string packed = source.take(sizes[block]);
      const std::size_t wanted = block + 1 == blocks && last > 0 ? last : full;
      uLongf size = std::min(wanted, most_inflation * packed.size());
      const std::size_t start = bytes.size();
      bytes.resize(start + size);
      if (uncompress(reinterpret_cast<Bytef*>(&bytes[start]), &size,
                     reinterpret_cast<const Bytef*>(packed.data()), packed.size()) != Z_OK ||
          size != wanted) {
        place.refuse("this array's packed data is damaged.");
      }
    }
    return bytes;
  }

  /// Calls use(scanner, form) on the array's numbers, which it must use up.
  template <class Use>
  void read_array(const XMLElement& array, const Use& use) {
    const Scanner place = scanner("", array);
    const std::string_view format = attribute(array, "format", "ascii");
    std::string bytes;
    for (const auto* node = array.FirstChild(); node != nullptr; node = node->NextSibling()) {
      if (node->ToText() != nullptr) (bytes += node->Value()) += ' ';
    }
    if (format == "binary") {
      bytes = unpack({bytes, true, name_}, array);
    } else if (format == "appended") {
      const std::size_t offset = size_in(scanner(attribute(array, "offset"), array));
      const bool raw = attribute(child(root(), "AppendedData"), "encoding") == "raw";
      bytes = unpack({appended_.substr(std::min(offset, appended_.size())), !raw, name_}, array);
    } else if (format != "ascii") {
      place.refuse("the format {} is not ascii, binary or appended.", quoted_text(format));
    }
    Scanner in = scanner(bytes, array);
    const bool text = format == "ascii";
    use(in, text ? NumberForm{} : vtk_number_form(place, attribute(array, "type")));
    if (text ? !in.word().empty() : in.remaining() > 0) {
      place.refuse("this array holds more than the counts of its Piece allow.");
    }
  }

  void read_piece(const XMLElement& piece) {
    const std::size_t points = size_in(scanner(attribute(piece, "NumberOfPoints"), piece));
    const std::size_t count = size_in(scanner(attribute(piece, "NumberOfCells"), piece));
    if (count == 0) return;
    const std::int64_t first_node = nodes_;
    read_array(child(child(piece, "Points"), "DataArray"), [&](Scanner& in, NumberForm form) {
      for (std::size_t i = 0; i < points; ++i) list_.add_node(in, nodes_++, in.point(form));
    });
    const auto wholes = [&](const char* name, std::size_t size) {
      std::vector<std::int64_t> numbers;
      read_array(child(child(piece, "Cells"), "DataArray", name),
                 [&](Scanner& in, NumberForm form) { numbers = read_wholes(in, size, form); });
      return numbers;
    };
    VtkCells cells{{}, wholes("offsets", count), wholes("types", count)};
    cells.nodes = wholes("connectivity", static_cast<std::size_t>(cells.ends.back()));
    cells.add_to(list_, scanner("", piece), first_node, cells_);
    cells_ += static_cast<std::int64_t>(count);
  }

  const std::string& name_;
  std::string_view appended_;
  tinyxml2::XMLDocument document_;
  CellList list_;
  std::int64_t nodes_ = 0;
  std::int64_t cells_ = 0;
  double unpacked_ = 0;  ///< Bytes, of all arrays so far.
};

}  // namespace

CellList read_xml_vtk(std::string_view bytes, const std::string& name) {
  return VtuReader(bytes, name).read();
}

}  // namespace stiction
