#include "io/recording/contents.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace stiction {

const char* run_state_name(RunState state) {
  constexpr std::array names{"running", "finished", "stopped", "failed", "killed"};
  return names.at(static_cast<std::size_t>(state));
}

std::size_t RecordedShape::count_vertices() const {
  if (tetrahedra.empty()) return tie_corners.size();
  std::size_t count = 0;
  for (const auto& [a, b, c, d] : tetrahedra) {
    count = std::max(count, std::size_t{std::max({a, b, c, d})} + 1);
  }
  return count;
}

const DeformedBody* RecordedFrame::deformed_body(std::size_t body) const {
  const auto found = std::partition_point(deformed.begin(), deformed.end(),
                                          [&](const DeformedBody& one) { return one.body < body; });
  return found != deformed.end() && found->body == body ? &*found : nullptr;
}

Vec3 RecordedFrame::contact_point(std::size_t contact) const {
  return positions[contact_pairs[contact][0]] + widened(contacts[contact].arm);
}

std::optional<std::size_t> RecordedFrame::index_of(std::uint32_t id) const {
  const auto found = std::lower_bound(
      bodies.begin(), bodies.end(), id,
      [](const RecordedBody& body, std::uint32_t wanted) { return body.id < wanted; });
  if (found == bodies.end() || found->id != id) return std::nullopt;
  return static_cast<std::size_t>(found - bodies.begin());
}

std::string body_name(const RecordingHeader& header, const RecordedBody& body) {
  const RecordedKind& kind = header.kinds[body.kind];
  return kind.copied ? fmt::format("{}[{}]", kind.name, body.copy) : kind.name;
}

}  // namespace stiction
