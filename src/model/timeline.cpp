#include "model/timeline.hpp"

#include <algorithm>

namespace stiction {

Timeline::Timeline(const Item& item, std::string_view key, const Series& series) {
  if (series.keyframes.empty()) item.refuse("`{}` needs `keyframes` or a `file`.", key);
  item.number("scale", series.scale);
  for (const SeriesKeyframe& frame : series.keyframes) {
    const double time = item.number("time", frame.time);
    const Vec3 value = item.vector("value", frame.value) * series.scale;
    if (!knots_.empty() && time <= knots_.back().time) {
      item.refuse("the times of `{}` must rise, but {} follows {}.", key, time, knots_.back().time);
    }
    knots_.push_back(knots_.empty() ? Knot{time, value, {}, {}}
                                    : integrated(knots_.back(), time, value));
  }
  start_ = integrals(0);
}

std::vector<Timeline::Knot>::const_iterator Timeline::first_after(double time) const {
  return std::partition_point(knots_.begin(), knots_.end(),
                              [&](const Knot& knot) { return knot.time <= time; });
}

Vec3 Timeline::at(double time) const {
  const auto next = first_after(time);
  if (next == knots_.begin()) return next->value;
  const Knot& last = *(next - 1);
  if (next == knots_.end()) return last.value;
  return last.value + (next->value - last.value) * ((time - last.time) / (next->time - last.time));
}

Vec3 Timeline::mean(double from, double span) const {
  // Departures from the first value are summed, so a steady stretch gives the same bits each step.
  const Vec3 first = at(from);
  Knot sum{from, {}, {}, {}};
  for (auto knot = first_after(from); knot != knots_.end() && knot->time < from + span; ++knot) {
    sum = integrated(sum, knot->time, knot->value - first);
  }
  return first + integrated(sum, from + span, at(from + span) - first).once / span;
}

Timeline::Knot Timeline::integrated(const Knot& from, double time, const Vec3& value) {
  const double span = time - from.time;
  return {time, value, from.once + (from.value + value) * (span / 2),
          from.twice + from.once * span + (from.value * 2 + value) * (span * span / 6)};
}

Timeline::Knot Timeline::integrals(double time) const {
  const auto next = first_after(time);
  if (next == knots_.begin()) return {time, {}, {}, {}};
  const Knot& last = *(next - 1);
  if (next == knots_.end()) return integrated({last.time, {}, last.once, last.twice}, time, {});
  return integrated(last, time, at(time));
}

Vec3 Timeline::travel(double time) const {
  return integrals(time).twice - start_.twice - start_.once * time;
}

std::shared_ptr<const Timeline> make_timeline(const Item& item, std::string_view key,
                                              const std::optional<Series>& series) {
  return series ? std::make_shared<const Timeline>(item, key, *series) : nullptr;
}

}  // namespace stiction
