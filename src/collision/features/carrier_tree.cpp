#include "collision/features/carrier_tree.hpp"

#include <algorithm>
#include <cmath>

#include "collision/features/pair_sweep.hpp"
#include "exec/algorithms.hpp"
#include "exec/launch.hpp"

namespace stiction {
namespace {

constexpr std::size_t most_samples = 256;

/// The place of a cell along a Hilbert curve (Hamilton, "Compact Hilbert indices", 2006).
class HilbertCurve {
 public:
  constexpr HilbertCurve() {
    // Tables of eight digits, the first on the right.
    constexpr std::uint32_t from_gray = 054672310;
    constexpr std::uint32_t entry_corner = 056633000;
    constexpr std::uint32_t next_turn = 012233221;
    for (std::uint32_t move = 0; move < moves_.size(); ++move) {
      const std::uint32_t octant = move % 8;
      const std::uint32_t entry = move / 8 % 8;
      const std::uint32_t turn = move / 64;
      const std::uint32_t digit = from_gray >> 3 * ((octant ^ entry) * 9 >> turn & 7U) & 7U;
      const std::uint32_t next_entry =
          entry ^ ((entry_corner >> 3 * digit & 7U) * 9 >> (3 - turn) & 7U);
      moves_[move] = static_cast<std::uint8_t>((turn + (next_turn >> 3 * digit & 7U)) % 3 * 64 +
                                               next_entry * 8 + digit);
    }
  }

  [[nodiscard]] STICTION_INLINE std::uint64_t key(const std::array<std::uint32_t, 3>& cell,
                                                  int bits) const {
    std::uint64_t key = 0;
    std::uint32_t move = 64;
    for (int bit = bits - 1; bit >= 0; --bit) {
      const std::uint32_t octant =
          (cell[0] >> bit & 1U) | (cell[1] >> bit & 1U) << 1U | (cell[2] >> bit & 1U) << 2U;
      move = moves_[(move & ~7U) | octant];
      key = key << 3U | (move & 7U);
    }
    return key;
  }

 private:
  /// In octal: from a turn, an entry corner and an octant to the next two and a digit of the key.
  std::array<std::uint8_t, 192> moves_{};
};

constexpr HilbertCurve hilbert_curve;

struct CarrierPlaces {
  Reads<Carrier> carriers;
  Reads<SurfaceVertex> vertices;
  Reads<Vec3> positions;

  [[nodiscard]] STICTION_INLINE Aabb box(std::size_t index) const {
    Aabb box;
    for (const std::uint32_t corner : carriers[index].corners) box.include(positions[corner]);
    return box.grown(vertices[carriers[index].corners[0]].radius);
  }
};

struct Layout {
  Aabb centers;
  double log_sizes = 0;
  double samples = 0;

  STICTION_INLINE Layout operator+(const Layout& b) const {
    Layout both{centers, log_sizes + b.log_sizes, samples + b.samples};
    both.centers.include(b.centers);
    return both;
  }
};

struct MeasureLayout {
  CarrierPlaces places;
  std::uint32_t moving;
  std::uint32_t stride;

  STICTION_INLINE Layout operator()(std::size_t index) const {
    const Aabb box = places.box(index);
    const Aabb center{box.center(), box.center()};
    if (index >= moving || static_cast<std::uint32_t>(index) % stride != 0) return {center};
    const double size = largest(box.size());
    return size > 0 ? Layout{center, std::log2(size), 1} : Layout{center};
  }
};

/// Held carriers come last, since they need not search. Huge ones would swell their neighbours'
/// boxes, so they keep to themselves.
struct MakeKeys {
  HilbertCurve curve;
  CarrierPlaces places;
  Vec3 low;
  double cells_per_metre;
  double huge;
  int bits;
  Writes<std::uint64_t> keys;
  Writes<std::uint32_t> order;

  STICTION_INLINE void operator()(std::size_t index) const {
    const Aabb box = places.box(index);
    const Vec3 place = (box.center() - low) * cells_per_metre;
    const std::uint64_t rank =
        (places.carriers[index].group == held_group ? 2 : 0) + (largest(box.size()) > huge ? 1 : 0);
    keys[index] = rank << 3 * bits | curve.key({static_cast<std::uint32_t>(place.x),
                                                static_cast<std::uint32_t>(place.y),
                                                static_cast<std::uint32_t>(place.z)},
                                               bits);
    order[index] = static_cast<std::uint32_t>(index);
  }
};

struct FillLeaves {
  static constexpr std::size_t grain = 256;
  Reads<Carrier> unordered;
  Reads<std::uint32_t> order;
  Writes<Carrier> carriers;
  Writes<LeafLoad> loads;

  STICTION_INLINE void operator()(std::size_t leaf) const {
    const std::size_t first = leaf * BoxNode::width;
    LeafLoad load;
    for (std::size_t lane = 0; lane < BoxNode::width && first + lane < carriers.size(); ++lane) {
      const Carrier carrier = unordered[order[first + lane]];
      carriers[first + lane] = carrier;
      load.points |= static_cast<unsigned>(carrier.points != 0) << lane;
      load.sides |= static_cast<unsigned>(carrier.sides != 0) << lane;
    }
    loads[leaf] = load;
  }
};

/// Boxes are in single precision, so they are measured from the midst of what moves.
struct SampleOrigins {
  Reads<Carrier> carriers;
  Reads<Vec3> from;
  Reads<Vec3> to;
  std::size_t stride;
  double weight;

  STICTION_INLINE CarrierTree::Origins operator()(std::size_t sample) const {
    const std::uint32_t vertex = carriers[sample * stride].corners[0];
    return {from[vertex] * weight, to[vertex] * weight};
  }
};

struct FitVertices {
  Reads<SurfaceVertex> vertices;
  Reads<Vec3> from;
  Reads<Vec3> to;
  Reads<CarrierTree::Origins> origins;
  double largest_offset;
  double margin;
  Writes<MovingBox> boxes;

  STICTION_INLINE void operator()(std::size_t index) const {
    const SurfaceVertex& vertex = vertices[index];
    // Two of these add up to any clearance.
    const double half_offset = smaller(vertex.offset, largest_offset) / 2;
    const double share =
        vertex.rigid ? vertex.radius + half_offset : larger(vertex.radius, half_offset);
    const double rounding = distance_rounding(largest(max(abs(from[index]), abs(to[index]))));
    const double reach = share + margin / 2 + roundings_in_reach * rounding;
    const double slop = margin > 0 ? 0x1p-20 : 0x1p-22;
    const std::array<Vec3, 2> places{from[index] - origins[0].start, to[index] - origins[0].end};
    MovingBox& box = boxes[index];
    box = {};
    for (int time = 0; time < 2; ++time) {
      const std::array<double, 3> place{places[time].x, places[time].y, places[time].z};
      for (int axis = 0; axis < 3; ++axis) {
        const double padded = reach + slop * (std::abs(place[axis]) + reach);
        box.reach[time][axis] = static_cast<float>(padded + place[axis]);
        box.reach[time + 2][axis] = static_cast<float>(padded - place[axis]);
      }
    }
  }
};

/// One index for each lane.
struct FitLeaves {
  Reads<Carrier> carriers;
  Reads<MovingBox> boxes;
  Writes<BoxNode> nodes;

  STICTION_INLINE void operator()(std::size_t index) const {
    const bool used = index < carriers.size();
    const Carrier& carrier = carriers[used ? index : carriers.size() - 1];
    const MovingBox& a = boxes[carrier.corners[0]];
    const MovingBox& b = boxes[carrier.corners[1]];
    const MovingBox& c = boxes[carrier.corners[2]];
    BoxNode& node = nodes[index / BoxNode::width];
    const std::size_t lane = index % BoxNode::width;
    for (int row = 0; row < 4; ++row) {
      std::array<float, 4> most{};
      for (int i = 0; i < 4; ++i)
        most[i] = larger(larger(a.reach[row][i], b.reach[row][i]), c.reach[row][i]);
      if (!used) most = {BoxNode::nowhere, BoxNode::nowhere, BoxNode::nowhere};
      node.reach[3 * row][lane] = most[0];
      node.reach[3 * row + 1][lane] = most[1];
      node.reach[3 * row + 2][lane] = most[2];
    }
    node.groups[lane] = carrier.group;
  }
};

struct FitLevel {
  Reads<BoxNode> children;
  Writes<BoxNode> nodes;

  STICTION_INLINE void operator()(std::size_t index) const {
    const bool used = index < children.size();
    const BoxNode& child = children[used ? index : children.size() - 1];
    BoxNode& node = nodes[index / BoxNode::width];
    for (int side = 0; side < 12; ++side) {
      float most = BoxNode::nowhere;
      for (const float reach : child.reach[side]) most = larger(reach, most);
      node.reach[side][index % BoxNode::width] = used ? most : BoxNode::nowhere;
    }
    std::uint32_t group = child.groups[0];
    for (const std::uint32_t other : child.groups) group = other == group ? group : no_group;
    node.groups[index % BoxNode::width] = group;
  }
};

std::uint32_t parts_of(std::size_t count, std::size_t size) {
  return static_cast<std::uint32_t>(chunk_count(count, size));
}

}  // namespace

CarrierTree::CarrierTree(Executor& executor)
    : executor_(executor),
      unordered_(executor),
      carriers_(executor),
      loads_(executor),
      keys_(executor),
      order_(executor),
      origins_(executor),
      vertex_boxes_(executor),
      nodes_(executor) {}

void CarrierTree::set_surface(const FeatureSurface& surface) {
  list_carriers(surface, listed_);
  unordered_.upload(listed_);
  moving_ = static_cast<std::uint32_t>(std::count_if(
      listed_.begin(), listed_.end(), [](const Carrier& one) { return one.group != held_group; }));
  largest_offset_ = 0;
  for (const SurfaceVertex& vertex : surface.vertices) {
    if (!vertex.held) largest_offset_ = std::max(largest_offset_, vertex.offset);
  }
  levels_ = 0;
  for (std::size_t below = listed_.size(); below > 1 || levels_ < 2; ++levels_) {
    below = parts_of(below, BoxNode::width);
    level_starts_[levels_ + 1] = level_starts_[levels_] + static_cast<std::uint32_t>(below);
  }
  nodes_.resize(level_starts_[levels_]);
  carriers_.resize(listed_.size());
  loads_.resize(level_starts_[1]);
  keys_.resize(listed_.size());
  order_.resize(listed_.size());
  origins_.resize(1);
  vertex_boxes_.resize(surface.vertices.size());
}

void CarrierTree::order(const SurfaceView& surface, Reads<Vec3> positions) {
  const CarrierPlaces places{unordered_, surface.vertices, positions};
  const Layout layout =
      reduce(executor_, unordered_.size(), Layout{},
             MeasureLayout{places, moving_, parts_of(moving_, most_samples)}, Sum{});
  typical_size_ = layout.samples > 0 ? std::exp2(layout.log_sizes / layout.samples) : 0;
  const double width = largest(layout.centers.size());
  const double cells = typical_size_ > 0 ? 2 * width / typical_size_ : 1024;
  const int bits = static_cast<int>(std::clamp(std::ceil(std::log2(cells + 1)), 1.0, 20.0));
  const double scale = width > 0 ? (std::exp2(bits) - 0.5) / width : 0;
  launch(executor_, unordered_.size(),
         MakeKeys{hilbert_curve, places, layout.centers.low, scale, 8 * typical_size_, bits, keys_,
                  order_});
  sort_by_key(executor_, keys_, order_, 3 * bits + 2);
  launch(executor_, loads_.size(), FillLeaves{unordered_, order_, carriers_, loads_});
}

void CarrierTree::fit(const SurfaceView& surface, Reads<Vec3> from, Reads<Vec3> to, double margin) {
  const std::uint32_t stride = parts_of(moving_, most_samples);
  const std::uint32_t samples = parts_of(moving_, stride);
  reduce_into(executor_, samples, Origins{},
              SampleOrigins{unordered_, from, to, stride, 1.0 / samples}, Sum{}, origins_);
  launch(executor_, vertex_boxes_.size(),
         FitVertices{surface.vertices, from, to, origins_, largest_offset_, margin, vertex_boxes_});
  const auto level = [&](std::uint32_t index) {
    return nodes_.view().part(level_starts_[index],
                              level_starts_[index + 1] - level_starts_[index]);
  };
  launch(executor_, level(0).size() * BoxNode::width,
         FitLeaves{carriers_, vertex_boxes_, level(0)});
  for (std::uint32_t i = 1; i < levels_; ++i) {
    launch(executor_, level(i).size() * BoxNode::width, FitLevel{level(i - 1), level(i)});
  }
}

CarrierTreeView CarrierTree::view() const {
  return {carriers_,
          loads_,
          vertex_boxes_,
          nodes_,
          level_starts_,
          levels_,
          parts_of(moving_, BoxNode::width)};
}

}  // namespace stiction
