#include "model/size_law.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/random.hpp"
#include "model/soft_body.hpp"

namespace stiction {
namespace {

constexpr std::uint64_t shuffled_run = 32;

double cube(double x) { return x * x * x; }

/// The mean of x^power, where the logarithm of x is uniform.
double mean_power(double low, double high, double power) {
  const double span = power * std::log(high / low);
  return std::pow(low, power) * (span == 0 ? 1 : std::expm1(span) / span);
}

/// Steps of the golden ratio cover the interval evenly. Short runs of them are shuffled, or a
/// lattice would show the pattern.
double even_draw(std::uint64_t seed, std::uint64_t index) {
  Random random(~seed, 1 + index / shuffled_run);
  std::uint64_t place = index % shuffled_run;
  for (std::uint64_t last = 1; last < shuffled_run; ++last) {
    const auto other = static_cast<std::uint64_t>(random.uniform(0, static_cast<double>(last + 1)));
    place = place == last ? other : place == other ? last : place;
  }
  const double turns =
      Random(~seed).uniform() +
      (std::numbers::phi - 1) * static_cast<double>(index - index % shuffled_run + place);
  return turns - std::floor(turns);
}

void check_passing(const Item& item, const std::vector<std::array<double, 2>>& passing) {
  for (std::size_t i = 0; i < passing.size(); ++i) {
    item.positive("a size of passing", passing[i][0]);
    item.not_negative("a share of passing", passing[i][1]);
    if (i > 0 && (passing[i][0] <= passing[i - 1][0] || passing[i][1] < passing[i - 1][1])) {
      item.refuse(
          "`passing` lists rising sizes, each with the whole share that is under it, but [{}, {}] "
          "follows [{}, {}].",
          passing[i][0], passing[i][1], passing[i - 1][0], passing[i - 1][1]);
    }
  }
  const double whole = passing.back()[1];
  if (passing.front()[1] != 0 || (whole != 1 && whole != 100)) {
    item.refuse(
        "the shares of `passing` must run from 0 to 1, or to 100, not from {} to {}. Add the "
        "smallest and the largest size.",
        passing.front()[1], whole);
  }
}

}  // namespace

SizeLaw::SizeLaw(const Item& item, const Sizes& sizes, double radius, std::uint64_t seed)
    : by_(sizes.by), seed_(seed) {
  if (sizes.classes.empty() == sizes.passing.empty()) {
    item.refuse("`sizes` needs either `classes` or `passing`.");
  }
  const auto scale_of = [&](double diameter) {
    const double ratio = diameter / (2 * radius);
    if (ratio > 100 || ratio < 1e-3) {
      item.refuse(
          "`sizes` has a diameter of {:g} m, far from the sphere's {:g} m. Give both in metres.",
          diameter, 2 * radius);
    }
    return ratio;
  };
  for (const auto& [diameter, share] : sizes.classes) {
    const double ratio = scale_of(item.positive("a diameter of classes", diameter));
    add_band(ratio, ratio, item.not_negative("a share of classes", share));
  }
  if (!sizes.passing.empty()) check_passing(item, sizes.passing);
  for (std::size_t i = 1; i < sizes.passing.size(); ++i) {
    add_band(scale_of(sizes.passing[i - 1][0]), scale_of(sizes.passing[i][0]),
             sizes.passing[i][1] - sizes.passing[i - 1][1]);
  }
  if (bands_.empty()) item.refuse("every share of `sizes` is zero.");
  const double number = bands_.back().number_so_far;
  for (Band& band : bands_) band.number_so_far /= number;
  typical_ = std::cbrt(volume_ / number);
}

void SizeLaw::add_band(double low, double high, double share) {
  if (share < 1e-30) return;
  const bool by_mass = by_ == ShareBy::mass;
  const double number = by_mass ? share * mean_power(low, high, -3) : share;
  volume_ += by_mass ? share : share * mean_power(low, high, 3);
  bands_.push_back({low, high, number + (bands_.empty() ? 0 : bands_.back().number_so_far)});
  largest_ = std::max(largest_, high);
}

double SizeLaw::scale(std::uint64_t copy) const {
  const double draw = even_draw(seed_, copy);
  const auto band = std::partition_point(
      bands_.begin(), bands_.end() - 1, [&](const Band& one) { return one.number_so_far <= draw; });
  const double before = band == bands_.begin() ? 0 : (band - 1)->number_so_far;
  const double within = (draw - before) / (band->number_so_far - before);
  const double ratio = band->high / band->low;
  return by_ == ShareBy::mass ? band->low / std::cbrt(1 - within * (1 - 1 / cube(ratio)))
                              : band->low * std::pow(ratio, within);
}

std::shared_ptr<const SizeLaw> make_size_law(const Item& item, const Body& body) {
  if (!body.sizes) return nullptr;
  if (!body.copies) item.refuse("`sizes` needs `copies`.");
  const auto* sphere = std::get_if<shapes::Sphere>(&body.shape);
  if (sphere == nullptr || deforms(body.type)) {
    item.refuse("`sizes` is for spheres that do not deform. Give each size a body of its own.");
  }
  if (body.center_of_mass) item.refuse("`sizes` cannot scale a `center_of_mass`. Remove one.");
  const auto seed_of = [&](const auto& copies) -> std::uint64_t {
    if constexpr (std::is_same_v<decltype(copies), const CopyList&>) {
      if (!copies.radii.empty()) item.refuse("{} gives the radii. Remove `sizes`.", copies.file);
      return 0;
    } else {
      return copies.seed;
    }
  };
  return std::make_shared<SizeLaw>(item, *body.sizes, item.positive("radius", sphere->radius),
                                   std::visit(seed_of, *body.copies));
}

}  // namespace stiction
