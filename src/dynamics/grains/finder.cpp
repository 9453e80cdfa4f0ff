#include "dynamics/grains/finder.hpp"

#include <algorithm>
#include <bit>

#include "collision/grains/sphere_sweep.hpp"
#include "collision/sphere_pair.hpp"
#include "dynamics/grains/search.hpp"
#include "exec/launch.hpp"
#include "stiction/error.hpp"

namespace stiction::grains {
namespace {

/// m: how far short of its predicted travel a grain may well stop.
STICTION_INLINE double braking(const GrainBody& body, const Twist& travel) {
  return contact_rules::braking_share * smaller(body.size, norm(travel.linear));
}

struct TravelOf {
  Reads<Twist> travel;
  STICTION_INLINE Vec3 operator()(std::size_t index) const { return travel[index].linear; }
};

/// Holds each grain's path and its half of a margin. Grains that fly together share `drift`, which
/// parts no pair and so need not widen any ball.
struct BoundPaths {
  ProblemView problem;
  Vec3 drift;
  Writes<Ball> balls;
  Writes<std::uint32_t> obstacle_bodies;
  STICTION_INLINE void operator()(std::size_t index) const {
    const GrainBody& body = problem.bodies[index];
    if (!body.is_grain()) obstacle_bodies[body.obstacle] = static_cast<std::uint32_t>(index);
    const Vec3 half = (problem.travel[index].linear - drift) * 0.5;
    const double margin =
        contact_rules::margin_share * body.size + braking(body, problem.travel[index]);
    balls[index] = {problem.poses[index].position + half,
                    body.is_grain() && body.size > 0
                        ? (body.radius + margin / 2 + norm(half)) * (1 + 1e-6)
                        : 0};
  }
};

struct FindGrainPairs {
  static constexpr std::size_t grain = 256;
  Search search;
  GridView grid;

  STICTION_INLINE SearchTally operator()(std::size_t place) const {
    const GridEntry entry = grid.entries[place];
    SearchTally tally;
    grid.for_each_near(entry, [&](std::uint32_t other) {
      tally = tally + collide(smaller(entry.index, other), larger(entry.index, other));
    });
    return tally;
  }

  [[nodiscard]] STICTION_INLINE SearchTally collide(std::uint32_t a, std::uint32_t b) const {
    const ProblemView& problem = search.problem;
    const GrainBody& first = problem.bodies[a];
    const GrainBody& second = problem.bodies[b];
    const double margin =
        contact_rules::margin_share * smaller(first.size, second.size) +
        (braking(first, problem.travel[a]) + braking(second, problem.travel[b])) / 2;
    ContactPoint point;
    // One plane parts two spheres, wherever they go.
    if (!collide_spheres(problem.poses[a].position - problem.poses[b].position,
                         problem.travel[a].linear - problem.travel[b].linear, first.radius,
                         second.radius, margin, point) ||
        !search.may_collide(first, second) || search.known_facing(a, b, point.normal) > -2) {
      return {};
    }
    return search.append(1, [&](std::uint32_t /*index*/) {
      return search.contact_of(a, b, point.normal, point.gap);
    });
  }
};

struct FindObstacles {
  static constexpr std::size_t grain = 256;
  Search search;
  ObstacleView obstacles;
  Reads<std::uint32_t> obstacle_bodies;

  STICTION_INLINE SearchTally operator()(std::size_t index) const {
    const ProblemView& problem = search.problem;
    const GrainBody& body = problem.bodies[index];
    SearchTally tally;
    if (!body.is_grain() || body.size == 0) return tally;
    const Vec3& start = problem.poses[index].position;
    const Vec3 end = start + problem.travel[index].linear;
    const double reach = body.radius * (1 + contact_rules::margin_share);
    for_each_overlap(obstacles.nodes, Aabb{min(start, end), max(start, end)}.grown(reach),
                     [&](std::uint32_t obstacle) {
                       tally = tally + collide(static_cast<std::uint32_t>(index),
                                               obstacle_bodies[obstacle],
                                               obstacles.obstacles[obstacle]);
                     });
    return tally;
  }

  [[nodiscard]] STICTION_INLINE SearchTally collide(std::uint32_t a, std::uint32_t b,
                                                    const Obstacle& obstacle) const {
    const ProblemView& problem = search.problem;
    if (!search.may_collide(problem.bodies[a], problem.bodies[b])) return {};
    const Quat& rotation = problem.poses[b].rotation;
    const Vec3 arm = problem.poses[a].position - problem.poses[b].position;
    const Vec3 travel = problem.travel[a].linear - problem.travel[b].at(arm);
    const double shrink = 1 / obstacle.scale;
    const double size = smaller(problem.bodies[a].size, problem.bodies[b].size) * shrink;
    SphereSweep sweep(inverse(rotation) * arm * shrink, inverse(rotation) * travel * shrink,
                      problem.bodies[a].radius * shrink, size, contact_rules::margin_share * size);
    sweep.collide(obstacles.shapes, obstacle.tree);

    const auto contact_at = [&](int touch) {
      return search.contact_of(a, b, rotation * sweep[touch].normal,
                               sweep[touch].gap * obstacle.scale);
    };
    std::array<std::uint8_t, SphereSweep::most_touches> wanted{};
    std::uint32_t count = 0;
    for (int touch = 0; touch < sweep.count(); ++touch) {
      const GrainContact contact = contact_at(touch);
      const double facing = search.known_facing(a, b, contact.normal);
      if (facing == -2 || (facing < 1 - 1e-6 && problem.gap_after(contact) < 0)) {
        wanted[count++] = static_cast<std::uint8_t>(touch);
      }
    }
    return search.append(count, [&](std::uint32_t index) { return contact_at(wanted[index]); });
  }
};

/// How far a grain's travel has left the last search's, over its margin.
struct Stray {
  ProblemView problem;
  Reads<Twist> predicted;
  STICTION_INLINE double operator()(std::size_t index) const {
    const double margin = contact_rules::margin_share * problem.bodies[index].size;
    return margin > 0 ? norm(problem.travel[index].linear - predicted[index].linear) / margin : 0;
  }
};

struct Overlap {
  Reads<GrainContact> contacts;
  STICTION_INLINE double operator()(std::size_t index) const { return -contacts[index].gap; }
};

}  // namespace

GrainFinder::GrainFinder(Executor& executor, std::span<const IdPair> apart,
                         std::uint32_t material_count)
    : executor_(executor),
      material_count_(material_count),
      grid_(executor),
      apart_(executor),
      balls_(executor),
      obstacle_bodies_(executor),
      predicted_(executor) {
  apart_.upload(apart);
}

double GrainFinder::find(const GrainState& state, const Obstacles& obstacles, bool recall,
                         GrainProblem& problem) {
  problem.contacts.resize(0);
  search(state, obstacles, {.recall = recall}, problem);
  return reduce(executor_, problem.contacts.size(), 0.0, Overlap{problem.contacts}, Worst{});
}

bool GrainFinder::add_missed(const GrainState& state, const Obstacles& obstacles,
                             double urgent_share, GrainProblem& problem) {
  const double stray =
      reduce(executor_, state.size(), 0.0, Stray{problem.view(state), predicted_}, Worst{});
  // A grain that has blown up is for the stepper to name.
  if (!(stray > 0.5 && stray < 1e100)) return false;
  return search(state, obstacles, {.missed = true, .urgent_share = urgent_share}, problem);
}

bool GrainFinder::search(const GrainState& state, const Obstacles& obstacles,
                         const Request& request, GrainProblem& problem) {
  const std::size_t count = state.size();
  if (count == 0) return false;
  predicted_.assign(problem.travel);
  balls_.resize(count);
  obstacle_bodies_.resize(obstacles.count());
  const Vec3 drift = reduce(executor_, count, Vec3{}, TravelOf{problem.travel}, Sum{}) /
                     static_cast<double>(count);
  launch(executor_, count, BoundPaths{problem.view(state), drift, balls_, obstacle_bodies_});
  const GridView grid = grid_.build(balls_);

  const auto bits = static_cast<std::uint32_t>(std::bit_width(count));
  SearchTally tally;
  do {
    room_ = std::max<std::size_t>(room_, tally.found + tally.found / 4);
    problem.reserve(room_);
    const Search task{problem.view(state),
                      apart_,
                      request.recall ? state.past.view() : Reads<PastContact>{},
                      state.past_torques,
                      problem.spare,
                      problem.keys,
                      problem.counter,
                      material_count_,
                      bits,
                      request.missed,
                      request.urgent_share};
    tally =
        reduce(executor_, grid.entries.size(), SearchTally{}, FindGrainPairs{task, grid}, Sum{});
    tally = tally + reduce(executor_, count, SearchTally{},
                           FindObstacles{task, obstacles.view(), obstacle_bodies_}, Sum{});
    if (tally.found + problem.contacts.size() > std::size_t{1} << 30U) {
      throw Error(Error::Kind::failed,
                  "the grains have over a billion contacts. Check that they do not start inside "
                  "each other, or shorten time_step.");
    }
  } while (tally.found > room_);
  if (request.missed && tally.urgent == 0) return false;
  problem.admit(tally.found, static_cast<int>(2 * bits));
  return true;
}

}  // namespace stiction::grains
