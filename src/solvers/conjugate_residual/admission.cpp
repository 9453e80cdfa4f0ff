#include "solvers/conjugate_residual/admission.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace stiction::conjugate_residual {
namespace {

constexpr double twin_likeness = 0.85;
// A vertex against two neighbouring faces scores about two thirds.
constexpr double heir_likeness = 0.6;

}  // namespace

void Admission::link(const Touch& touch, std::uint32_t place) {
  for (const std::uint32_t corner : touch.corners) {
    AtVertex& vertex = vertices_[corner];
    links_.push_back({place, vertex.first_link});
    vertex.first_link = static_cast<std::uint32_t>(links_.size() - 1);
    ++vertex.count;
  }
}

bool Admission::claims_a_vertex(const Touch& candidate) {
  bool claims = false;
  for (std::size_t i = 0; i < 4; ++i) {
    if (candidate.line.weights[i] == 0) continue;
    claims = !std::exchange(vertices_[candidate.corners[i]].is_hit, true) || claims;
  }
  return claims;
}

std::uint32_t Admission::place_for(const Touch& candidate, std::span<const Touch> touches) const {
  // A twin shares all the corners that count, so the shortest of their lists will do. An heir may
  // share only the heaviest.
  const auto cost = [&](std::size_t i) {
    return vertices_[candidate.corners[i]].count / (std::abs(candidate.line.weights[i]) + 1e-9);
  };
  std::size_t corner = 0;
  for (std::size_t i = 1; i < 4; ++i) {
    const bool counts = std::abs(candidate.line.weights[i]) > 0.3;
    if (counts && (std::abs(candidate.line.weights[corner]) <= 0.3 || cost(i) < cost(corner))) {
      corner = i;
    }
  }
  auto place = static_cast<std::uint32_t>(touches.size());
  double best = heir_likeness;
  for (std::uint32_t at = vertices_[candidate.corners[corner]].first_link; at != none;
       at = links_[at].next) {
    const Touch& other = touches[links_[at].touch];
    const double alike = likeness(other, candidate);
    // A contact that holds its gap while its neighbour sinks is needed as well.
    const bool needed = candidate.is_violated() && other.gap() < other.aim + other.tolerance;
    const bool outlived = !needed && !other.is_violated() && !candidate.blocks() &&
                          support(other.seen) < support(candidate.seen) &&
                          candidate.gap() < other.gap();
    if (outlived && alike > best) {
      best = alike;
      place = links_[at].touch;
    } else if (!outlived && alike > twin_likeness &&
               (other.is_violated() || !candidate.is_violated())) {
      return none;
    }
  }
  return place;
}

std::span<const std::uint32_t> Admission::admit(std::span<Touch> candidates,
                                                std::size_t vertex_count,
                                                std::vector<Touch>& touches) {
  written_.clear();
  if (candidates.empty()) return written_;
  vertices_.assign(vertex_count, {});
  links_.clear();
  for (std::uint32_t place = 0; place < touches.size(); ++place) link(touches[place], place);
  std::sort(candidates.begin(), candidates.end(), [](const Touch& a, const Touch& b) {
    return std::tie(a.time, a.pair.key) < std::tie(b.time, b.pair.key);
  });
  for (const Touch& candidate : candidates) {
    const std::uint32_t place = place_for(candidate, touches);
    if (place == none || (candidate.blocks() && !claims_a_vertex(candidate))) continue;
    if (place == touches.size()) touches.emplace_back();
    touches[place] = candidate;
    link(candidate, place);
    written_.push_back(place);
  }
  return written_;
}

}  // namespace stiction::conjugate_residual
