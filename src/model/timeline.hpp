// A scene's `Series`, checked, scaled and ready to integrate.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "math/vec3.hpp"
#include "model/item.hpp"
#include "stiction/scene.hpp"

namespace stiction {

class Timeline {
 public:
  /// Refuses a series that makes no sense, as the item's `key`.
  Timeline(const Item& item, std::string_view key, const Series& series);

  /// It holds its first and last values beyond the ends.
  [[nodiscard]] Vec3 at(double time) const;

  /// The mean of `at`, so that a step gets the whole impulse of a record that is sampled finer.
  [[nodiscard]] Vec3 mean(double from, double span) const;

  /// How far the series, as an acceleration, has taken a body that was at rest at time 0. Here it
  /// is zero beyond its ends: a record's last value must not push for ever.
  [[nodiscard]] Vec3 travel(double time) const;

 private:
  struct Knot {
    double time = 0;
    Vec3 value;
    Vec3 once;  ///< These two are integrals from the first knot.
    Vec3 twice;
  };

  [[nodiscard]] std::vector<Knot>::const_iterator first_after(double time) const;
  /// Takes `from` on to `time`, where the value is `value`.
  [[nodiscard]] static Knot integrated(const Knot& from, double time, const Vec3& value);
  [[nodiscard]] Knot integrals(double time) const;

  std::vector<Knot> knots_;
  Knot start_;
};

/// Null if there is no series.
[[nodiscard]] std::shared_ptr<const Timeline> make_timeline(const Item& item, std::string_view key,
                                                            const std::optional<Series>& series);

}  // namespace stiction
