// Stanford PLY, as text or binary of either byte order.
#include "base/errors.hpp"
#include "io/mesh/formats.hpp"
#include "io/mesh/read_mesh.hpp"
#include "io/text/text.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

struct Type {
  std::string_view name;
  std::string_view sized_name;
  std::size_t size;
  double (*load)(const char*, std::endian);
};

template <class Value>
constexpr Type make_type(std::string_view name, std::string_view sized_name) {
  return {name, sized_name, sizeof(Value), [](const char* bytes, std::endian order) {
            return static_cast<double>(load_binary<Value>(bytes, order));
          }};
}

constexpr std::array property_types{
    make_type<std::int8_t>("char", "int8"),    make_type<std::uint8_t>("uchar", "uint8"),
    make_type<std::int16_t>("short", "int16"), make_type<std::uint16_t>("ushort", "uint16"),
    make_type<std::int32_t>("int", "int32"),   make_type<std::uint32_t>("uint", "uint32"),
    make_type<std::int64_t>("int64", "int64"), make_type<std::uint64_t>("uint64", "uint64"),
    make_type<float>("float", "float32"),      make_type<double>("double", "float64")};

struct Property {
  enum class Use { x, y, z, corners, none };
  Use use = Use::none;
  const Type* type = nullptr;
  const Type* count_type = nullptr;  ///< Set for a list.
};

struct Element {
  std::string name;
  std::size_t count = 0;
  std::vector<Property> properties;

  [[nodiscard]] bool has(Property::Use use) const {
    return std::count_if(properties.begin(), properties.end(),
                         [&](const Property& property) { return property.use == use; }) == 1;
  }
};

class PlyReader {
 public:
  PlyReader(std::string_view bytes, const std::string& name) : rest_(bytes), name_(name) {}

  Polygons read() {
    read_header();
    for (const Element& element : elements_) {
      element_ = &element;
      for (item_ = 0; item_ < element.count && !element.properties.empty(); ++item_) read_item();
    }
    if (!trimmed(order_ ? rest_ : words_).empty() || !trimmed(rest_).empty()) {
      refuse("{}: there is more data than the header describes. Check its counts.", name_);
    }
    return std::move(mesh_);
  }

 private:
  void read_header() {
    for (bool ended = false; !ended;) {
      if (rest_.empty()) refuse("{}: the PLY header has no \"end_header\".", name_);
      ++line_;
      std::string_view words = take_line(rest_);
      const std::string keyword = lower_case(take_word(words));
      ended = keyword == "end_header";
      if (keyword == "format") read_format(lower_case(take_word(words)));
      if (keyword == "element") read_element(words);
      if (keyword == "property") read_property(words);
      // Any other line is a comment: exporters do not always mark theirs.
    }
    using Use = Property::Use;
    for (const Element& element : elements_) {
      if (element.name == "vertex") {
        if (!element.has(Use::x) || !element.has(Use::y) || !element.has(Use::z)) {
          refuse("{}: a vertex needs the properties x, y and z.", name_);
        }
        vertex_count_ += element.count;
      } else if (element.name == "face" && element.count > 0 && !element.has(Use::corners)) {
        refuse("{}: a face needs the list property vertex_indices.", name_);
      }
    }
  }

  void read_format(std::string_view format) {
    if (format == "binary_little_endian") {
      order_ = std::endian::little;
    } else if (format == "binary_big_endian") {
      order_ = std::endian::big;
    } else if (format != "ascii") {
      refuse("{}:{}: unknown format {}.", name_, line_, quoted_text(format));
    }
  }

  void read_element(std::string_view words) {
    const std::string name = lower_case(take_word(words));
    const auto count = parse_integer<std::uint32_t>(take_word(words));
    if (!count) refuse("{}:{}: an element needs a name and a count.", name_, line_);
    elements_.push_back({name, *count, {}});
  }

  [[nodiscard]] const Type* find_type(const std::string& word) const {
    for (const Type& type : property_types) {
      if (word == type.name || word == type.sized_name) return &type;
    }
    refuse("{}:{}: unknown type {}.", name_, line_, quoted_text(word));
  }

  void read_property(std::string_view words) {
    if (elements_.empty()) refuse("{}:{}: a property comes before any element.", name_, line_);
    const auto next = [&] { return lower_case(take_word(words)); };
    Property property;
    const std::string first = next();
    if (first == "list") property.count_type = find_type(next());
    property.type = find_type(first == "list" ? next() : first);
    const std::string name = next();
    Element& element = elements_.back();
    if (first == "list") {
      if (element.name == "face" && name.starts_with("vertex_ind")) {
        property.use = Property::Use::corners;
      }
    } else if (element.name == "vertex" && (name == "x" || name == "y" || name == "z")) {
      property.use = static_cast<Property::Use>(name[0] - 'x');
    }
    element.properties.push_back(property);
  }

  [[noreturn]] void refuse_item(std::string_view fault) const {
    refuse("{}{}: {} {} of {}: {}.", name_, order_ ? "" : fmt::format(":{}", line_),
           quoted_text(element_->name), item_ + 1, element_->count, fault);
  }

  /// A value that is not `needed` may be anything, such as a normal of "nan".
  double next_value(const Type& type, bool needed) {
    constexpr std::string_view cut_off = "the file ends here. Copy or export it again";
    if (order_) {
      if (rest_.size() < type.size) refuse_item(cut_off);
      const double value = type.load(rest_.data(), *order_);
      rest_.remove_prefix(type.size);
      if (needed && !std::isfinite(value)) refuse_item("a number is not finite");
      return value;
    }
    std::string_view word = take_word(words_);
    for (; word.empty(); word = take_word(words_)) {
      if (rest_.empty()) refuse_item(cut_off);
      words_ = take_line(rest_);
      ++line_;
    }
    if (!needed) return 0;
    const std::optional<double> value = parse_number(word, DecimalMark::point_or_comma);
    if (!value) refuse_item(quoted_text(word) + " is not a finite number");
    return *value;
  }

  std::uint32_t next_index(const Type& type, std::string_view what, std::size_t limit) {
    const double value = next_value(type, true);
    if (value < 0 || value >= static_cast<double>(limit) || value != std::floor(value)) {
      refuse_item(fmt::format("{} is {}, not a whole number below {}", what, value, limit));
    }
    return static_cast<std::uint32_t>(value);
  }

  void read_item() {
    if (element_->name == "vertex") mesh_.vertices.emplace_back();
    for (const Property& property : element_->properties) {
      const std::uint32_t count =
          property.count_type != nullptr ? next_index(*property.count_type, "a count", ~0U) : 1;
      for (std::uint32_t i = 0; i < count; ++i) {
        if (property.use == Property::Use::none) {
          next_value(*property.type, false);
        } else if (property.use == Property::Use::corners) {
          mesh_.corners.push_back(next_index(*property.type, "a vertex index", vertex_count_));
        } else {
          mesh_.vertices.back()[static_cast<int>(property.use)] = next_value(*property.type, true);
        }
      }
      if (property.use != Property::Use::corners) continue;
      if (count < 3) refuse_item("a face needs at least three corners");
      mesh_.end_face();
    }
  }

  std::string_view rest_;
  std::string_view words_;  ///< What is left of the current line of text.
  const std::string& name_;
  std::optional<std::endian> order_;  ///< Empty for text.
  std::vector<Element> elements_;
  std::size_t vertex_count_ = 0;
  std::size_t line_ = 0;
  const Element* element_ = nullptr;
  std::size_t item_ = 0;
  Polygons mesh_;
};

template <class Value>
void append_binary(std::string& bytes, const Value& value) {
  const auto copy = std::bit_cast<std::array<char, sizeof value>>(value);
  bytes.append(copy.data(), copy.size());
}

}  // namespace

Polygons read_ply(std::string_view bytes, const std::string& name) {
  const std::string header = lower_case(bytes.substr(0, bytes.find("end_header")));
  const bool binary = header.find("binary_little_endian") != std::string::npos ||
                      header.find("binary_big_endian") != std::string::npos;
  const std::string text = binary ? "" : decode_text(bytes, name);
  if (!binary) bytes = text;
  if (std::string_view start = bytes; lower_case(take_word(start)) != "ply") {
    refuse("{}:1: a PLY file starts with \"ply\". Check the file's extension.", name);
  }
  return PlyReader(bytes, name).read();
}

std::string write_ply(const Triangles& mesh) {
  std::string bytes = fmt::format(
      "ply\nformat binary_{}_endian 1.0\nelement vertex {}\nproperty double x\nproperty double y\n"
      "property double z\nelement face {}\nproperty list uchar uint vertex_indices\nend_header\n",
      std::endian::native == std::endian::little ? "little" : "big", mesh.vertices.size(),
      mesh.faces.size());
  for (const Vector3& vertex : mesh.vertices) append_binary(bytes, vertex);
  for (const auto& face : mesh.faces) append_binary(bytes += '\3', face);
  return bytes;
}

}  // namespace stiction
