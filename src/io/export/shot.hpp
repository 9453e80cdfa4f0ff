// Cloth on its way back to a modelling program: its mesh's own vertices, at even times from the end
// of the pre-roll.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "io/export/exporters.hpp"
#include "model/build.hpp"
#include "model/mesh_axes.hpp"

namespace stiction {

struct ShotBody {
  std::string name;
  const SoftBody* soft = nullptr;
  const Triangles* mesh = nullptr;  ///< Null for a grid.
  MeshAxes axes;
};

class Shot {
 public:
  /// Refuses a recording with no such body, or one that ends within the pre-roll.
  explicit Shot(const ExportJob& job);

  /// The one that the options name, or every cloth.
  [[nodiscard]] const std::vector<ShotBody>& bodies() const { return bodies_; }
  [[nodiscard]] std::size_t frame_count() const { return frame_count_; }
  [[nodiscard]] double frame_rate() const { return frame_rate_; }
  /// In the world. A vertex that no face uses stays where it started.
  [[nodiscard]] std::vector<Vec3> points(const ShotBody& body, std::size_t frame) const;

 private:
  void choose_bodies();
  [[nodiscard]] std::vector<Vec3> recorded(const SoftBody& soft, std::size_t at) const;

  const ExportJob& job_;
  Scene scene_;
  World world_;
  std::vector<ShotBody> bodies_;
  double frame_rate_ = 0;
  std::size_t frame_count_ = 0;
};

}  // namespace stiction
