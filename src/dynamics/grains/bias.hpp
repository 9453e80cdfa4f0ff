// What each contact's normal velocity must be in the three solves of a step: ContactBias and
// BounceLimiter, for grains on a device.
#pragma once

#include "dynamics/grains/problem.hpp"

namespace stiction::grains {

/// What all the grains of one entry of the scene share.
struct GrainKind {
  Twist load;
  Vec3 belt;  ///< The surface's velocity.
};

struct StepRules {
  Reads<GrainKind> kinds;
  Vec3 gravity;
  double time_step = 0;
  bool bulk = false;
  bool stabilised = false;  ///< The first solve opens shallow overlaps.
};

/// Lets each gap close within the step, and no further.
void close_gaps(Executor& executor, const ProblemView& problem, const StepRules& rules);

/// Newton's law for the contacts that the solve closed at speed. Tells whether there are any.
bool bounce(Executor& executor, const ProblemView& problem, const StepRules& rules,
            Reads<Twist> start_velocities);

/// Blends the problem toward its solution from before the bounce, until that creates no energy.
void limit_bounce(Executor& executor, const ProblemView& problem, const StepRules& rules,
                  Reads<GrainContact> contacts_before, Reads<Mover> movers_before);

/// Whether the travel leaves any pair too deep in each other.
bool has_deep_overlaps(Executor& executor, const ProblemView& problem, const StepRules& rules);

/// Makes the problem one of displacements that undo a part of each overlap.
void prepare_to_part(Executor& executor, const ProblemView& problem, const StepRules& rules);

}  // namespace stiction::grains
