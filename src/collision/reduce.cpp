#include "collision/reduce.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "math/aabb.hpp"

namespace stiction {
namespace {

constexpr std::size_t most_patches = 24;
constexpr double same_patch = 0.9995;  // The cosine of 1.8 degrees.

}  // namespace

// An anticlockwise polygon that grows by whichever spot adds the most area.
class Reducer::Outline {
 public:
  explicit Outline(std::span<const Spot> spots) : spots_(spots) {}

  [[nodiscard]] std::span<const Spot* const> corners() const { return {corners_.data(), count_}; }

  // Takes spots whose gap is at most `ceiling`, until it has `limit` or they add little.
  void grow(double ceiling, std::size_t limit, double flush) {
    if (count_ == 0) {
      // A direction that the sides of everyday shapes are not square to.
      insert(0, best(ceiling, [](const Spot& s) { return 0.83 * s.x + 0.557 * s.y; }));
    }
    if (count_ == 1) {
      const Spot* other = best(ceiling, [this](const Spot& s) { return apart(s, *corners_[0]); });
      if (apart(*other, *corners_[0]) <= flush) {
        return;
      }
      insert(1, other);
    }
    while (count_ < limit) {
      double most = count_ < 4 ? std::max(0.01 * area_, flush * apart(*corners_[0], *corners_[1]))
                               : 0.06 * area_;
      const Spot* found = nullptr;
      std::size_t at = 0;
      for (std::size_t i = 0; i < count_; ++i) {
        const Spot& p = *corners_[i];
        const Spot& q = *corners_[i + 1 < count_ ? i + 1 : 0];
        for (const Spot& s : spots_) {
          const double gain = (s.x - p.x) * (q.y - p.y) - (s.y - p.y) * (q.x - p.x);
          if (gain > most && s.gap <= ceiling) {
            most = gain * (1 + 1e-4);  // Among ties the first wins, whatever the rounding.
            found = &s;
            at = i + 1;
          }
        }
      }
      if (found == nullptr) {
        return;
      }
      insert(at, found);
      area_ += most;
    }
  }

  // Makes sure that a corner is as deep as any spot. A full outline gives up the nearest corner,
  // unless that is `spared`. Returns the deep corner.
  const Spot* include_deepest(double Spot::*gap, double tolerance, const Spot* spared) {
    const Spot* deepest = best(infinity, [gap](const Spot& s) { return -(s.*gap); });
    std::size_t nearest = corners_[0] == spared ? 1 : 0;
    for (std::size_t i = 0; i < count_; ++i) {
      if (corners_[i]->*gap <= deepest->*gap + tolerance) {
        return corners_[i];
      }
      if (i > nearest && corners_[i] != spared &&
          apart(*corners_[i], *deepest) < apart(*corners_[nearest], *deepest)) {
        nearest = i;
      }
    }
    corners_[count_ < corners_.size() ? count_++ : nearest] = deepest;
    return deepest;
  }

 private:
  static double apart(const Spot& a, const Spot& b) {
    return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
  }

  template <class Score>
  const Spot* best(double ceiling, const Score& score) const {
    const Spot* found = spots_.data();
    double most = -infinity;
    for (const Spot& spot : spots_) {
      const double value = score(spot);
      if (value > most && spot.gap <= ceiling) {
        most = value;
        found = &spot;
      }
    }
    return found;
  }

  void insert(std::size_t at, const Spot* spot) {
    for (std::size_t i = count_++; i > at; --i) {
      corners_[i] = corners_[i - 1];
    }
    corners_[at] = spot;
  }

  std::span<const Spot> spots_;
  std::array<const Spot*, 8> corners_{};
  std::size_t count_ = 0;
  double area_ = 0;  // Twice the area, as the gains are.
};

bool Reducer::group(std::span<const ContactPoint> points, double cosine, std::size_t limit) {
  normals_.clear();
  patch_of_.clear();
  for (const ContactPoint& point : points) {
    std::uint32_t patch = 0;
    while (patch < normals_.size() && dot(normals_[patch], point.normal) < cosine) {
      ++patch;
    }
    if (patch == limit) {
      return false;
    }
    if (patch == normals_.size()) {
      normals_.push_back(point.normal);
    }
    patch_of_.push_back(patch);
  }
  return true;
}

void Reducer::keep_distinct(const ContactPoint& point, std::size_t patch_start, double distance) {
  for (ContactPoint& other : std::span(kept_).subspan(patch_start)) {
    if (norm_squared(other.arm_a - point.arm_a) <= distance * distance &&
        dot(other.normal, point.normal) > 1 - 1e-7) {
      other = point.gap < other.gap ? point : other;
      return;
    }
  }
  kept_.push_back(point);
}

void Reducer::span_patch(std::span<const ContactPoint> points, const Vec3& normal,
                         const Settings& settings) {
  // Axes that turn smoothly with the normal, except at one that no common face has.
  const Vec3 u = normalized(cross(normal, {0.2672, 0.5345, 0.8018}), {0.8945, -0.4471, 0});
  const Vec3 v = cross(normal, u);
  double least = infinity;
  double greatest = -infinity;
  for (Spot& spot : spots_) {
    const ContactPoint& point = points[spot.index];
    const Vec3 travel = settings.travel_a.at(point.arm_a) - settings.travel_b.at(point.arm_b);
    spot = {dot(u, point.arm_a), dot(v, point.arm_a), point.gap,
            point.gap + dot(point.normal, travel), spot.index};
    least = std::min(least, point.gap);
    greatest = std::max(greatest, point.gap);
  }
  // The points that touch carry the load, so they are spanned first.
  Outline outline(spots_);
  const double touching = std::max(least, 0.0) + settings.flush;
  if (greatest > touching) {
    outline.grow(touching, 5, settings.flush);
  }
  outline.grow(infinity, 8, settings.flush);
  const Spot* deepest = outline.include_deepest(&Spot::gap, settings.slack, nullptr);
  outline.include_deepest(&Spot::end_gap, settings.flush, deepest);
  for (const Spot* corner : outline.corners()) {
    kept_.push_back(points[corner->index]);
  }
}

void Reducer::reduce(std::vector<ContactPoint>& points, std::size_t first,
                     const Settings& settings) {
  const std::span<const ContactPoint> found = std::span(points).subspan(first);
  double cosine = same_patch;
  while (!group(found, cosine, most_patches)) {
    cosine = 1 - 3 * (1 - cosine);
  }
  kept_.clear();
  for (std::uint32_t patch = 0; patch < normals_.size(); ++patch) {
    const std::size_t start = kept_.size();
    spots_.clear();
    for (std::uint32_t i = 0; i < found.size(); ++i) {
      if (patch_of_[i] == patch) {
        spots_.push_back({.index = i});
        if (kept_.size() <= start + 4) {
          keep_distinct(found[i], start, settings.flush);
        }
      }
    }
    if (kept_.size() > start + 4) {
      kept_.resize(start);
      span_patch(found, normals_[patch], settings);
    }
  }
  points.resize(first);
  points.insert(points.end(), kept_.begin(), kept_.end());
}

}  // namespace stiction
