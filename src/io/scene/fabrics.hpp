// What a material's `fabric` stands for. The values are the isotropic ones that Codim-IPC (Li,
// Kaufman and Jiang, github.com/ipc-sim/Codim-IPC) lists for these four fabrics.
#pragma once

#include <array>
#include <string_view>

namespace stiction {

struct Fabric {
  double density = 0;    ///< kg/m^3
  double thickness = 0;  ///< m
  double young = 0;      ///< Pa
  double poisson = 0;
  double strain_limit = 0;
};

inline constexpr std::array<std::string_view, 4> fabric_names{"cotton", "wool", "wool_lycra",
                                                              "polyester"};
inline constexpr std::array<Fabric, 4> fabrics{{
    {472.6, 0.318e-3, 0.821e6, 0.243, 0.0608},
    {413.4, 0.568e-3, 0.170e6, 0.277, 0.085},
    {543.3, 0.328e-3, 0.076e6, 0.071, 0.134},
    {653.2, 0.252e-3, 0.478e6, 0.381, 0.0646},
}};

}  // namespace stiction
