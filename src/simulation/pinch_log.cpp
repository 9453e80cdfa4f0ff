#include "simulation/pinch_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/population.hpp"
#include "model/spelling.hpp"

namespace stiction {

void PinchLog::add(const Model& model, const StateData& next,
                   const std::array<std::uint32_t, 2>& bodies, double lag) {
  const double time = static_cast<double>(next.steps) * model.time_step;
  const BodyTag& a = next.tags[bodies[0]];
  const BodyTag& b = next.tags[bodies[1]];
  Entry& entry = entries_.try_emplace({a.id, b.id}, Entry{time}).first->second;
  entry.first_time = std::min(entry.first_time, time);
  entry.lag = std::max(entry.lag, lag);
  entry.names = fmt::format("{} pinches {}", quoted_text(body_name(model, a)),
                            quoted_text(body_name(model, b)));
  const auto frame_at = [&](double when) {
    return std::ceil(when * std::min(model.frame_rate, 1 / model.time_step) - 1e-6);
  };
  entry.text = fmt::format(
      "{} in frames {} to {} ({:g} to {:g} s), and was held back by up to {:.2g} m. Leave the "
      "cloth more room there.",
      entry.names, frame_at(entry.first_time), frame_at(time), entry.first_time, time, entry.lag);
}

void PinchLog::warn(std::vector<std::string>& warnings) const {
  for (const auto& [bodies, entry] : entries_) {
    const std::string& names = entry.names;
    const auto old = std::find_if(warnings.begin(), warnings.end(),
                                  [&](const std::string& text) { return text.starts_with(names); });
    (old == warnings.end() ? warnings.emplace_back() : *old) = entry.text;
  }
}

}  // namespace stiction
