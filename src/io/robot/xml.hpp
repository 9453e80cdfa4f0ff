// An XML file as a tree that remembers where each element was written, and whether it was read.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/item.hpp"

namespace stiction::robot {

struct Element {
  struct Attribute {
    std::string name;
    std::string value;
    mutable bool used = false;
  };

  std::string tag;
  std::string place;  ///< "file:line"
  std::vector<Attribute> attributes;
  std::vector<Element> children;
  mutable bool used = false;

  // Each of these marks what it finds as used.
  [[nodiscard]] const std::string* find(std::string_view name) const;
  /// The first with that tag.
  [[nodiscard]] const Element* child(std::string_view name) const;
  [[nodiscard]] std::vector<const Element*> all(std::string_view name) const;
  /// Marks it and all within it, for what has no effect in any program.
  void dismiss() const;
  /// The same for some attributes.
  void pass_over(std::initializer_list<std::string_view> names) const;
};

[[nodiscard]] Element parse_xml(std::string_view bytes, const std::string& file);

/// Each kind of element and attribute that was never used, with a count and its first place.
[[nodiscard]] std::vector<std::string> list_unused(const Element& root);

/// An element's attributes, and behind them those of its defaults. Refusals name the owner.
class Attributes {
 public:
  /// `defaults` run from the outermost in.
  Attributes(const Element& element, std::string owner, std::vector<const Element*> defaults = {});

  [[nodiscard]] Item item() const { return {layers_.back()->place, owner_}; }
  [[nodiscard]] const std::string& owner() const { return owner_; }
  [[nodiscard]] std::span<const Element* const> layers() const { return layers_; }

  [[nodiscard]] const std::string* find(std::string_view name) const;
  [[nodiscard]] std::string text(std::string_view name, std::string_view otherwise = "") const;
  [[nodiscard]] const std::string& required(std::string_view name) const;
  /// Without the attribute, the first of the choices.
  [[nodiscard]] std::string_view word(std::string_view name,
                                      std::initializer_list<std::string_view> choices) const;
  [[nodiscard]] std::vector<double> list(std::string_view name) const;
  /// Needs as many numbers as `values` holds. Tells whether the attribute is there.
  bool read(std::string_view name, std::span<double> values) const;
  /// Each layer replaces as many leading values as it gives.
  void read_leading(std::string_view name, std::span<double> values) const;
  [[nodiscard]] std::optional<double> number(std::string_view name) const;
  [[nodiscard]] double required_number(std::string_view name) const;
  [[nodiscard]] Vec3 vector(std::string_view name, const Vec3& otherwise = {}) const;

 private:
  [[nodiscard]] std::vector<double> parse(const Element& layer, std::string_view name) const;

  std::vector<const Element*> layers_;
  std::string owner_;
};

}  // namespace stiction::robot
