// Shapes in an executor's memory, as the pieces that a sphere can touch. All is in each shape's
// own frame.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collision/grains/box_tree.hpp"
#include "exec/buffer.hpp"
#include "math/mat3.hpp"

namespace stiction {
struct Shape;
}

namespace stiction::grains {

struct Primitive {
  /// A plane faces along its z. A box is grown by `rounding`, which makes spheres and capsules.
  enum class Kind : std::uint64_t { plane, box, cylinder };

  Kind kind = Kind::box;
  Vec3 half;
  double rounding = 0;
  Vec3 center;
  Mat3 axes = Mat3::identity();  ///< Its rows are the piece's own axes.
};

/// A convex polygon of a mesh.
struct Face {
  Vec3 normal;
  std::uint32_t first = 0;  ///< Into the sides.
  std::uint16_t count = 0;
  std::uint16_t solid = 0;  ///< Otherwise its back collides too.
};

/// From one corner of a face to the next. PolygonMesh explains the members.
struct FaceSide {
  Vec3 corner;
  Vec3 inward;
  Vec3 wing;
  Vec3 front;   ///< The face's normal on the side where the fold is a ridge.
  Vec3 beyond;  ///< The same of its neighbour.
  Vec3 outward;
  Vec3 corner_outward;
  std::uint32_t first_spoke = 0;  ///< Of the corner.
  std::uint32_t spoke_count : 31 = 0;
  std::uint32_t owns_edge : 1 = 0;
};

struct NodeRange {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

struct ShapeView {
  /// Set in a tree's item if it is a face, and not a primitive.
  static constexpr std::uint32_t face_bit = 1U << 31U;

  Reads<BoxNode> nodes;
  Reads<Primitive> primitives;
  Reads<Face> faces;
  Reads<FaceSide> sides;
  Reads<Vec3> spokes;
};

class ShapeSet {
 public:
  ShapeSet(Executor& executor, std::span<const Shape* const> shapes);

  /// The nodes of the tree over one shape's pieces. A null shape has none.
  [[nodiscard]] NodeRange tree(std::size_t shape) const { return trees_[shape]; }
  [[nodiscard]] ShapeView view() const { return {nodes_, primitives_, faces_, sides_, spokes_}; }

 private:
  std::vector<NodeRange> trees_;
  Buffer<BoxNode> nodes_;
  Buffer<Primitive> primitives_;
  Buffer<Face> faces_;
  Buffer<FaceSide> sides_;
  Buffer<Vec3> spokes_;
};

}  // namespace stiction::grains
