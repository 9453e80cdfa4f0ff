#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "solvers/coulomb_newton/laws.hpp"

namespace stiction::newton {

/// The tangent K of the laws: the impulse lost for each unit of velocity gained. It has a square
/// block for each law, which is not symmetric where the contact slides.
class Stiffness {
 public:
  /// Makes every block zero. The laws must outlive their use here.
  void reset(std::span<const Law> laws) {
    laws_ = laws;
    entries_.clear();
    offsets_.assign(laws.size(), none);
  }

  /// Returns a law's block by rows, full of zeros. It is valid until the next call.
  [[nodiscard]] std::span<double> add_block(std::size_t law) {
    const std::size_t size = laws_[law].size();
    offsets_[law] = entries_.size();
    entries_.resize(entries_.size() + size * size);
    return {&entries_[offsets_[law]], size * size};
  }

  [[nodiscard]] std::span<const Law> laws() const { return laws_; }

  /// Null where no block was added.
  [[nodiscard]] const double* block(std::size_t law) const {
    return offsets_[law] == none ? nullptr : &entries_[offsets_[law]];
  }

  /// impulses -= K velocities
  void subtract_product(std::span<const double> velocities, std::span<double> impulses) const {
    for (std::size_t index = 0; index < laws_.size(); ++index) {
      const double* entry = block(index);
      if (entry == nullptr) continue;
      const std::uint32_t first = laws_[index].first;
      const std::uint32_t end = first + laws_[index].size();
      for (std::uint32_t row = first; row < end; ++row) {
        double sum = 0;
        for (std::uint32_t column = first; column < end; ++column) {
          sum += *entry++ * velocities[column];
        }
        impulses[row] -= sum;
      }
    }
  }

 private:
  static constexpr std::size_t none = ~std::size_t{0};
  std::span<const Law> laws_;
  std::vector<std::size_t> offsets_;
  std::vector<double> entries_;
};

/// Fills the rows of a ball that starts at row `first` of a law's block. Its impulse follows the
/// leading impulse by `lean`, and resists velocity by `along` and `across` the unit `direction`.
inline void set_friction_rows(std::span<double> block, const Law& law, std::size_t first,
                              const FrictionBall& ball, const Vec3& lean, const Vec3& direction,
                              double along, double across) {
  for (int axis = 0; axis < static_cast<int>(ball.size); ++axis) {
    double* const row = &block[(first + static_cast<std::size_t>(axis)) * law.size()];
    Vec3 entries = direction * ((along - across) * direction[axis]);
    entries[axis] += across;
    row[0] = lean[axis] * block[0];
    store(entries, ball, row + first);
  }
}

}  // namespace stiction::newton
