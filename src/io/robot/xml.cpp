#include "io/robot/xml.hpp"

#include <tinyxml2.h>

#include <algorithm>
#include <map>

#include "io/text/text.hpp"
#include "io/wording.hpp"
#include "model/spelling.hpp"

namespace stiction::robot {
namespace {

// NOLINTBEGIN(misc-no-recursion): the parser bounds the depth
Element copy_of(const tinyxml2::XMLElement& given, const std::string& file) {
  Element element{given.Name(), fmt::format("{}:{}", file, given.GetLineNum())};
  bool macro = element.tag.starts_with("xacro:");
  for (const auto* one = given.FirstAttribute(); one != nullptr; one = one->Next()) {
    const std::string_view name = one->Name();
    if (name.starts_with("xmlns") || name.starts_with("xsi:")) continue;
    element.attributes.push_back({one->Name(), one->Value()});
    macro = macro || element.attributes.back().value.find("${") != std::string::npos;
  }
  if (macro) {
    refuse("{}: this is a xacro macro. Expand the file first: `xacro FILE > robot.urdf`.",
           element.place);
  }
  for (const auto* one = given.FirstChildElement(); one != nullptr; one = one->NextSiblingElement())
    element.children.push_back(copy_of(*one, file));
  return element;
}

struct Tally {
  std::string place;
  std::size_t count = 0;
};

void tally_unused(const Element& element, std::map<std::string, Tally>& tallies) {
  const auto count = [&](const std::string& what, const std::string& place) {
    ++tallies.try_emplace(what, Tally{place}).first->second.count;
  };
  for (const Element::Attribute& attribute : element.attributes) {
    if (!attribute.used)
      count(fmt::format("`{}` of <{}>", attribute.name, element.tag), element.place);
  }
  for (const Element& child : element.children) {
    if (child.used) {
      tally_unused(child, tallies);
    } else {
      count(fmt::format("<{}> in <{}>", child.tag, element.tag), child.place);
    }
  }
}

std::string_view explanation(tinyxml2::XMLError error) {
  switch (error) {
    case tinyxml2::XML_ERROR_EMPTY_DOCUMENT:
      return "the file is empty";
    case tinyxml2::XML_ERROR_MISMATCHED_ELEMENT:
      return "the element that starts here is closed by another's tag";
    case tinyxml2::XML_ERROR_PARSING_ATTRIBUTE:
      return "an attribute is given twice, or is not written name=\"value\"";
    case tinyxml2::XML_ERROR_PARSING_DECLARATION:
      return "<?xml ...?> must come first in the file";
    case tinyxml2::XML_ELEMENT_DEPTH_EXCEEDED:
      return "elements are nested too deep. Move the inner ones to an included file";
    default:
      return "this is not well-formed XML. Look for a tag, a quote or a comment that is not closed";
  }
}

}  // namespace

void Element::dismiss() const {
  used = true;
  for (const Attribute& attribute : attributes) attribute.used = true;
  for (const Element& one : children) one.dismiss();
}
// NOLINTEND(misc-no-recursion)

const std::string* Element::find(std::string_view name) const {
  for (const Attribute& attribute : attributes) {
    if (attribute.name != name) continue;
    attribute.used = true;
    return &attribute.value;
  }
  return nullptr;
}

void Element::pass_over(std::initializer_list<std::string_view> names) const {
  for (const Attribute& attribute : attributes)
    attribute.used |= std::find(names.begin(), names.end(), attribute.name) != names.end();
}

const Element* Element::child(std::string_view name) const {
  for (const Element& one : children) {
    if (one.tag != name) continue;
    one.used = true;
    return &one;
  }
  return nullptr;
}

std::vector<const Element*> Element::all(std::string_view name) const {
  std::vector<const Element*> found;
  for (const Element& one : children) {
    if (one.tag != name) continue;
    one.used = true;
    found.push_back(&one);
  }
  return found;
}

Element parse_xml(std::string_view bytes, const std::string& file) {
  const std::string text = decode_text(bytes, file);
  tinyxml2::XMLDocument document;
  if (document.Parse(text.data(), text.size()) != tinyxml2::XML_SUCCESS) {
    refuse("{}:{}: {}.", file, std::max(1, document.ErrorLineNum()),
           explanation(document.ErrorID()));
  }
  const tinyxml2::XMLElement* root = document.RootElement();
  if (root == nullptr) refuse("{}: the file has no XML element.", file);
  if (const tinyxml2::XMLElement* second = root->NextSiblingElement()) {
    refuse("{}:{}: <{}> lies outside <{}>. Move it in.", file, second->GetLineNum(), second->Name(),
           root->Name());
  }
  return copy_of(*root, file);
}

std::vector<std::string> list_unused(const Element& root) {
  std::map<std::string, Tally> tallies;
  tally_unused(root, tallies);
  const std::string file = root.place.substr(0, root.place.rfind(':') + 1);
  std::vector<std::string> lines;
  for (const auto& [what, tally] : tallies) {
    const std::string place =
        tally.place.starts_with(file) ? "line " + tally.place.substr(file.size()) : tally.place;
    lines.push_back(tally.count == 1
                        ? fmt::format("{} ({})", what, place)
                        : fmt::format("{} ({} and {} more)", what, place, tally.count - 1));
  }
  return lines;
}

Attributes::Attributes(const Element& element, std::string owner,
                       std::vector<const Element*> defaults)
    : layers_(std::move(defaults)), owner_(std::move(owner)) {
  layers_.push_back(&element);
  for (const Element* layer : layers_) layer->used = true;
}

const std::string* Attributes::find(std::string_view name) const {
  const std::string* innermost = nullptr;
  for (const Element* layer : layers_) {
    if (const std::string* value = layer->find(name)) innermost = value;
  }
  return innermost;
}

std::string Attributes::text(std::string_view name, std::string_view otherwise) const {
  const std::string* value = find(name);
  return std::string(value != nullptr ? *value : otherwise);
}

const std::string& Attributes::required(std::string_view name) const {
  const std::string* value = find(name);
  if (value == nullptr || trimmed(*value).empty())
    item().refuse("<{}> needs `{}`.", layers_.back()->tag, name);
  return *value;
}

std::string_view Attributes::word(std::string_view name,
                                  std::initializer_list<std::string_view> choices) const {
  const std::string* value = find(name);
  if (value == nullptr) return *choices.begin();
  const auto* found = std::find(choices.begin(), choices.end(), trimmed(*value));
  if (found == choices.end()) {
    item().refuse("unknown `{}` {}. {}", name, quoted_text(*value),
                  suggest(*value, {choices.begin(), choices.end()}));
  }
  return *found;
}

std::vector<double> Attributes::parse(const Element& layer, std::string_view name) const {
  std::vector<double> values;
  const std::string* given = layer.find(name);
  if (given == nullptr) return values;
  std::string text = *given;
  std::replace(text.begin(), text.end(), '\n', ' ');
  std::string_view rest = text;
  const Item where(layer.place, owner_);
  for (std::string_view word; !(word = take_word(rest)).empty();) {
    const std::optional<double> value = parse_number(word);
    if (!value) {
      where.refuse("`{}` holds {}, which is not a finite number.{}", name, quoted_text(word),
                   word.find(',') == std::string_view::npos
                       ? ""
                       : " Part numbers with spaces, and write decimals with a point.");
    }
    values.push_back(where.number(name, *value));
  }
  if (values.empty()) where.refuse("`{}` is empty. Give its numbers, or remove it.", name);
  return values;
}

std::vector<double> Attributes::list(std::string_view name) const {
  std::vector<double> innermost;
  for (const Element* layer : layers_) {
    if (std::vector<double> values = parse(*layer, name); !values.empty()) innermost = values;
  }
  return innermost;
}

bool Attributes::read(std::string_view name, std::span<double> values) const {
  const std::vector<double> given = list(name);
  if (given.empty()) return false;
  if (given.size() != values.size())
    item().refuse("`{}` needs {}, not {}.", name, counted(values.size(), "number"), given.size());
  std::copy(given.begin(), given.end(), values.begin());
  return true;
}

void Attributes::read_leading(std::string_view name, std::span<double> values) const {
  for (const Element* layer : layers_) {
    const std::vector<double> given = parse(*layer, name);
    if (given.size() > values.size()) {
      Item(layer->place, owner_)
          .refuse("`{}` takes at most {} numbers, not {}.", name, values.size(), given.size());
    }
    std::copy(given.begin(), given.end(), values.begin());
  }
}

std::optional<double> Attributes::number(std::string_view name) const {
  double value = 0;
  return read(name, {&value, 1}) ? std::optional(value) : std::nullopt;
}

double Attributes::required_number(std::string_view name) const {
  const std::optional<double> value = number(name);
  if (!value) item().refuse("<{}> needs `{}`.", layers_.back()->tag, name);
  return *value;
}

Vec3 Attributes::vector(std::string_view name, const Vec3& otherwise) const {
  Vector3 values{};
  return read(name, values) ? to_vec3(values) : otherwise;
}

}  // namespace stiction::robot
