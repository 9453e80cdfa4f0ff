// The keys of a robot in a scene. They are read and never written: the robot becomes plain bodies
// and joints.
#pragma once

#include "io/robot/robot.hpp"
#include "io/scene/keys.hpp"

namespace stiction {

// clang-format off
template <> inline constexpr auto keys<robot::Entry> = std::tuple{
    Key{"name", &robot::Entry::name, KeyRule::required},
    Key{"robot", &robot::Entry::robot, KeyRule::required},
    Key{"type", &robot::Entry::type},
    Key{"material", &robot::Entry::material},
    Key{"position", &robot::Entry::position},
    Key{"rotation", &robot::Entry::rotation},
    Key{"motion", &robot::Entry::motion}};

template <> inline constexpr auto keys<robot::Options> = std::tuple{
    Key{"file", &robot::Options::file, KeyRule::required},
    Key{"keyframe", &robot::Options::keyframe},
    Key{"packages", &robot::Options::packages},
    Key{"inertia", &robot::Options::inertia},
    Key{"convex", &robot::Options::convex},
    Key{"self_collide", &robot::Options::self_collide},
    Key{"servos", &robot::Options::servos},
    Key{"joints", &robot::Options::joints}};
template <> inline constexpr auto words<robot::InertiaSource> =
    word_list("file", "repair", "shape");
// clang-format on

/// The keys of a joint that a scene may give in place of the robot file's.
inline constexpr auto robot_joint_keys = word_list("position", "motor", "limits", "friction",
                                                   "armature", "stiffness", "rest", "damping");

}  // namespace stiction
