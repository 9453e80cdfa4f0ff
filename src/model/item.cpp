#include "model/item.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

#include "model/spelling.hpp"

namespace stiction {
namespace {

constexpr double largest_magnitude = 1e30;

}  // namespace

Item::Item(std::string_view origin, std::string_view label) {
  for (const std::string_view piece : {origin, label}) {
    if (!piece.empty()) prefix_.append(piece).append(": ");
  }
}

Item::Item(std::string_view origin, std::string_view list, std::size_t index, std::string_view name)
    : Item(origin, fmt::format("{}[{}]{}", list, index,
                               name.empty() ? std::string() : " " + quoted_text(name))) {}

double Item::number(std::string_view key, double value) const {
  if (!std::isfinite(value)) refuse("`{}` must be a finite number, not {}.", key, value);
  if (std::abs(value) > largest_magnitude) {
    refuse("`{}` is {:g}, which is too large. Units are SI.", key, value);
  }
  return value;
}

double Item::positive(std::string_view key, double value) const {
  if (number(key, value) <= 0) refuse("`{}` must be above zero, not {}.", key, value);
  if (value < 1 / largest_magnitude) {
    refuse("`{}` is {:g}, which is too small. Units are SI.", key, value);
  }
  return value;
}

double Item::not_negative(std::string_view key, double value) const {
  if (number(key, value) < 0) refuse("`{}` must be zero or more, not {}.", key, value);
  return value;
}

double Item::fraction(std::string_view key, double value) const {
  if (number(key, value) < 0 || value > 1) refuse("`{}` must be from 0 to 1, not {}.", key, value);
  return value;
}

Vec3 Item::vector(std::string_view key, const Vector3& value) const {
  return {number(key, value[0]), number(key, value[1]), number(key, value[2])};
}

Vec3 Item::direction(std::string_view key, const Vector3& value) const {
  const Vec3 given = vector(key, value);
  if (norm(given) < 1 / largest_magnitude)
    refuse("`{}` is a direction, so it cannot be zero.", key);
  return normalized(given);
}

Quat Item::rotation(std::string_view key, const Quaternion& value) const {
  double square = 0;
  for (const double part : value) square += number(key, part) * part;
  if (square < 1 / largest_magnitude) {
    refuse("the quaternion of `{}` cannot be zero. No rotation is [1, 0, 0, 0].", key);
  }
  return normalized(to_quat(value));
}

std::string span_text(const Aabb& box) {
  return fmt::format("[{:.6g}, {:.6g}, {:.6g}] to [{:.6g}, {:.6g}, {:.6g}]", box.low.x, box.low.y,
                     box.low.z, box.high.x, box.high.y, box.high.z);
}

std::string name_or_default(const Item& item, const std::string& name, std::string_view stem,
                            std::size_t index) {
  if (std::any_of(name.begin(), name.end(), [](unsigned char c) { return std::iscntrl(c); })) {
    item.refuse("`name` cannot hold a line break or another control character.");
  }
  return name.empty() ? fmt::format("{}{}", stem, index) : name;
}

}  // namespace stiction
