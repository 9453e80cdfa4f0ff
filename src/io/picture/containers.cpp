// A container is whatever hides the moving bodies. That is measured on small trial pictures, so it
// works alike for a mesh, a ring of staves and four loose walls, of which the far two stay solid.
#include <algorithm>
#include <numeric>

#include "io/picture/staging.hpp"

namespace stiction::picture {
namespace {

constexpr double trial_height = 160;
constexpr double most_hidden_share = 0.25;
constexpr double least_blamed_share = 0.01;
constexpr int most_layers = 4;
constexpr std::size_t most_moving_containers = 64;

/// Whether a moving body has the centre of a much smaller one inside its box, as a cup has a ball.
bool holds_another(const Item& outer, const std::vector<Item>& items) {
  const Pose inward = inverse(outer.pose);
  return outer.mesh != nullptr && !outer.deformed &&
         std::any_of(items.begin(), items.end(), [&](const Item& inner) {
           return inner.reach < 0.6 * outer.reach &&
                  outer.mesh->bounds.contains(inward * inner.pose.position);
         });
}

struct Trial {
  std::vector<Item> suspects;
  std::vector<std::uint32_t> kinds;  ///< For each body of the frame.
  Raster contents;
};

Trial make_trial(const Cast& cast, const RecordedFrame& frame, const Camera& camera) {
  Trial trial;
  for (const RecordedBody& body : frame.bodies) trial.kinds.push_back(body.kind);
  const std::vector<Item> items = cast.items(frame);
  std::vector<Item> contents;
  std::size_t looked_into = 0;
  for (const Item& item : items) {
    const bool lone = !cast.header().kinds[trial.kinds[item.body]].copied;
    const bool suspect =
        !cast.moves(frame, item) ||
        (lone && looked_into++ < most_moving_containers && holds_another(item, items));
    (suspect ? trial.suspects : contents).push_back(item);
  }
  if (!trial.suspects.empty()) draw_depths(contents, camera, trial.contents);
  return trial;
}

/// Marks the kinds of the nearest solid layer, if that hides too much. Returns whether any was.
bool peel(Trial& trial, std::vector<bool>& see_through) {
  std::erase_if(trial.suspects,
                [&](const Item& item) { return see_through[trial.kinds[item.body]]; });
  if (trial.suspects.empty()) return false;
  Raster front;
  draw_surfaces(trial.suspects, trial.contents.camera, front);
  std::vector<double> hidden(see_through.size());
  double covered = 0;
  for (std::size_t pixel = 0; pixel < front.depths.size(); ++pixel) {
    if (trial.contents.depths[pixel] == far_away) continue;
    ++covered;
    if (front.depths[pixel] < trial.contents.depths[pixel]) {
      ++hidden[trial.kinds[trial.suspects[front.samples[pixel].item].body]];
    }
  }
  if (std::accumulate(hidden.begin(), hidden.end(), 0.0) <= most_hidden_share * covered) {
    return false;
  }
  const double blamed =
      std::min(least_blamed_share * covered, *std::max_element(hidden.begin(), hidden.end()) / 4);
  for (std::size_t kind = 0; kind < hidden.size(); ++kind) {
    if (hidden[kind] > blamed) see_through[kind] = true;
  }
  return true;
}

}  // namespace

std::vector<bool> find_containers(const Cast& cast, const std::vector<RecordedFrame>& frames,
                                  const Camera& camera) {
  std::vector<bool> see_through(cast.header().kinds.size());
  const double shrink = std::min(1.0, trial_height / camera.height);
  for (const RecordedFrame& frame : frames) {
    Trial trial = make_trial(cast, frame, camera.refined(shrink));
    int layers = 0;
    while (layers < most_layers && peel(trial, see_through)) ++layers;
  }
  return see_through;
}

}  // namespace stiction::picture
