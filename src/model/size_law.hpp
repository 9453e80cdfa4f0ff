#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "model/item.hpp"
#include "stiction/scene.hpp"

namespace stiction {

/// The sizes of a sphere's copies, as factors on its radius.
class SizeLaw {
 public:
  /// Refuses sizes that are no distribution.
  SizeLaw(const Item& item, const Sizes& sizes, double radius, std::uint64_t seed);

  /// Depends on the copy's number alone, so a large copy that must wait for room is not passed
  /// over. Any long run of copies holds each size in its share, far more closely than by chance.
  [[nodiscard]] double scale(std::uint64_t copy) const;
  [[nodiscard]] double largest() const { return largest_; }
  /// That of a copy with the mean volume.
  [[nodiscard]] double typical() const { return typical_; }

 private:
  /// Its mass or number is spread evenly over the logarithm of the size.
  struct Band {
    double low = 0;
    double high = 0;
    double number_so_far = 0;  ///< The share of copies in it and in the earlier ones.
  };

  void add_band(double low, double high, double share);

  std::vector<Band> bands_;
  ShareBy by_;
  std::uint64_t seed_;
  double largest_ = 0;
  double typical_ = 0;
  double volume_ = 0;
};

/// Null if the body has no `sizes`.
[[nodiscard]] std::shared_ptr<const SizeLaw> make_size_law(const Item& item, const Body& body);

}  // namespace stiction
