#include "dynamics/deformable/start_warnings.hpp"

#include <fmt/core.h>

#include "model/population.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

constexpr std::size_t most_warnings = 10;

std::string name_of(const StartingScene& scene, std::uint32_t body) {
  return quoted_text(body_name(scene.model, scene.state.tags[body]));
}

std::string faces_of(const StartingScene& scene, std::uint32_t body,
                     const std::set<std::uint32_t>& faces) {
  const auto [first, count] = scene.bodies[body].triangles;
  std::vector<std::uint32_t> own(faces.lower_bound(first), faces.lower_bound(first + count));
  for (std::uint32_t& face : own) face -= first;
  return own.empty() ? ""
                     : fmt::format("{} of {}", numbered_text("face", own), name_of(scene, body));
}

std::string describe(const StartingScene& scene, std::uint32_t a, std::uint32_t b,
                     const StartFaults::Fault& fault) {
  const std::string both = fmt::format("{} and {}", name_of(scene, a), name_of(scene, b));
  if (!fault.exempt) {
    return fmt::format("{} overlap by {:.3g} m at the start, and will be pushed apart.", both,
                       fault.depth);
  }
  std::string faces = faces_of(scene, a, fault.faces);
  const std::string others = a == b ? "" : faces_of(scene, b, fault.faces);
  faces += (faces.empty() || others.empty() ? "" : "; ") + others;
  const bool patch = deforms(scene.type(a)) || deforms(scene.type(b));
  return fmt::format("{} at the start{}. {} for the whole run. {}",
                     a == b ? name_of(scene, a) + " crosses itself" : both + " cross",
                     faces.empty() ? "" : " (" + faces + ")",
                     patch ? "The crossed parts are exempt from that contact"
                           : "They are exempt from contact with each other",
                     a == b ? "Repair its mesh." : "Move them apart.");
}

}  // namespace

void StartFaults::add_crossing(std::uint32_t a, std::uint32_t face, std::uint32_t b,
                               std::uint32_t other) {
  add_touch(a, b, face);
  add_touch(a, b, other);
}

void StartFaults::add_touch(std::uint32_t a, std::uint32_t b, std::optional<std::uint32_t> face) {
  Fault& fault = between(a, b);
  fault.exempt = true;
  if (face) fault.faces.insert(*face);
}

void StartFaults::add_overlap(std::uint32_t a, std::uint32_t b, double depth) {
  Fault& fault = between(a, b);
  fault.depth = std::max(fault.depth, depth);
}

std::vector<std::string> describe_start(const StartingScene& scene, const StartFaults& faults) {
  std::vector<std::string> warnings;
  for (const bool exempt : {true, false}) {
    for (const auto& [bodies, fault] : faults.pairs) {
      if (fault.exempt != exempt || warnings.size() == most_warnings) continue;
      warnings.push_back(describe(scene, bodies[0], bodies[1], fault));
    }
  }
  if (faults.pairs.size() > most_warnings) {
    warnings.push_back(fmt::format("{} more pairs of bodies cross or overlap at the start.",
                                   faults.pairs.size() - most_warnings));
  }
  return warnings;
}

}  // namespace stiction
