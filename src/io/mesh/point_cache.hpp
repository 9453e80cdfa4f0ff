// Point caches: PC2 files, and numbered meshes with the same vertices.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <string>

#include "stiction/scene.hpp"

namespace stiction {

/// `file` is a PC2 file, or the first of a sequence. `read` gives a file's bytes, or refuses.
[[nodiscard]] PointCache load_point_cache(
    const std::string& file, const std::function<std::string(const std::string&)>& read);

/// The samples follow it, each as `pc2_sample` gives it.
[[nodiscard]] std::string pc2_header(std::size_t points, std::size_t samples,
                                     float frames_per_sample = 1);
[[nodiscard]] std::string pc2_sample(std::span<const std::array<float, 3>> points);

/// `load_point_cache` gives it back exactly.
[[nodiscard]] std::string write_pc2(const PointCache& cache);

}  // namespace stiction
