// Two boxes, by their 15 separating axes. Each axis gives a gap at both ends of the step.
#include <algorithm>
#include <array>
#include <cmath>

#include "collision/convex_pair.hpp"
#include "collision/manifold.hpp"

namespace stiction {
namespace {

using Triple = std::array<double, 3>;

struct Axis {
  double start = -infinity;
  double end = -infinity;
  double side = 1;  // Turns the axis from b to a.
  int index = 0;    // 0 to 2: b's faces. 3 to 5: a's. Then 6 + 3 i + j for b's edge i and a's j.
  double merit = -infinity;
};

// An axis that never closes is best, then the last to close, then the one that overlaps least.
double merit(double start, double end, double length) {
  return start <= 0 ? start
         : end < 0  ? length * start / (start - end)
                    : length + std::min(start, end);
}

class AxisSearch {
 public:
  AxisSearch(const Convex& a, const Convex& b, const Path& path, double bias)
      : a_(a), b_(b), path_(path), bias_(bias) {}

  // False if an axis keeps the boxes out of range.
  bool run() {
    const Vec3 offset = a_.center - b_.center;
    const std::array<Vec3, 3> rows{a_.axes * b_.axes.x, a_.axes * b_.axes.y, a_.axes * b_.axes.z};
    const Triple half_a = to_array(a_.half);
    const Triple half_b = to_array(b_.half);
    const Triple c = to_array(b_.axes * offset);
    const Triple t = to_array(b_.axes * path_.travel);
    std::array<Triple, 3> r;     // NOLINT(*-member-init): r[i][j] = b's axis i . a's axis j
    std::array<Triple, 3> size;  // NOLINT(*-member-init)
    for (int i = 0; i < 3; ++i) {
      r[i] = to_array(rows[i]);
      size[i] = to_array(abs(rows[i]));
      faces[i] = make(i, c[i], t[i], half_b[i] + dot(abs(rows[i]), a_.half));
    }
    const Triple c_in_a = to_array(a_.axes * offset);
    const Triple t_in_a = to_array(a_.axes * path_.travel);
    for (int j = 0; j < 3; ++j) {
      const double extent =
          half_b[0] * size[0][j] + half_b[1] * size[1][j] + half_b[2] * size[2][j];
      faces[3 + j] = make(3 + j, c_in_a[j], t_in_a[j], half_a[j] + extent);
    }
    for (const Axis& face : faces) {
      if (!offer(face, face.index < 3 ? 0 : bias_ / 2)) {
        return false;
      }
    }
    if (share_an_axis(size)) {
      return true;
    }
    for (int i = 0; i < 3; ++i) {
      const int p = (i + 1) % 3;
      const int q = (i + 2) % 3;
      for (int j = 0; j < 3; ++j) {
        const double sine_squared = r[p][j] * r[p][j] + r[q][j] * r[q][j];
        const double center = c[q] * r[p][j] - c[p] * r[q][j];
        const double extent = half_b[p] * size[q][j] + half_b[q] * size[p][j] +
                              half_a[(j + 1) % 3] * size[i][(j + 2) % 3] +
                              half_a[(j + 2) % 3] * size[i][(j + 1) % 3];
        // Scaling only deepens an overlap, so most axes lose without a square root.
        if (std::abs(center) - extent < std::min(0.0, best.start) || sine_squared < 1e-10) {
          continue;
        }
        const double scale = 1 / std::sqrt(sine_squared);
        const double travel = t[q] * r[p][j] - t[p] * r[q][j];
        if (!offer(make(6 + 3 * i + j, center * scale, travel * scale, extent * scale), bias_)) {
          return false;
        }
      }
    }
    return true;
  }

  [[nodiscard]] Vec3 normal(const Axis& axis) const {
    const int k = axis.index;
    return (k < 3   ? b_.axes[k]
            : k < 6 ? a_.axes[k - 3]
                    : normalized(cross(b_.axes[k / 3 - 2], a_.axes[k % 3]))) *
           axis.side;
  }

  std::array<Axis, 6> faces;
  Axis best;

 private:
  // As in any stack. Each axis across two edges is then a face's too, to within its handicap.
  [[nodiscard]] bool share_an_axis(const std::array<Triple, 3>& size) const {
    double sine = infinity;
    for (const Triple& row : size) {
      sine = std::min(sine, row[0] + row[1] + row[2] - std::max({row[0], row[1], row[2]}));
    }
    const Vec3 way = abs(path_.travel);
    return 100 * sine * (a_.reach + b_.reach + way.x + way.y + way.z) < bias_;
  }

  static Axis make(int index, double center, double travel, double extent) {
    const double side = std::copysign(1.0, center);
    const double start = std::abs(center) - extent;
    return {start, start + side * travel, side, index};
  }

  // The handicap keeps the choice among axes that tie from following the rounding.
  bool offer(const Axis& axis, double handicap) {
    const double score = merit(axis.start - handicap, axis.end - handicap, a_.reach);
    if (score > best.merit) {
      best = axis;
      best.merit = score;
    }
    return std::min(axis.start, axis.end) <= path_.range;
  }

  const Convex& a_;
  const Convex& b_;
  const Path& path_;
  double bias_;
};

// A polygon in the reference face's axes: x and y across it, z above it.
struct ClippedFace {
  std::array<Triple, 10> corners;
  std::size_t count;
};

void clip(const ClippedFace& from, int axis, double side, double limit, double slack,
          ClippedFace& to) {
  const auto room = [&](const Triple& point) {
    const double left = limit - side * point[axis];
    return std::abs(left) <= slack ? 0 : left;
  };
  to.count = 0;
  for (std::size_t i = 0; i < from.count && to.count + 2 <= to.corners.size(); ++i) {
    const Triple& p = from.corners[i];
    const Triple& q = from.corners[i + 1 < from.count ? i + 1 : 0];
    const double room_p = room(p);
    const double room_q = room(q);
    if (room_p >= 0) {
      to.corners[to.count++] = p;
    }
    if (room_p * room_q < 0) {
      const double t = room_p / (room_p - room_q);
      to.corners[to.count++] = to_array(to_vec3(p) + (to_vec3(q) - to_vec3(p)) * t);
    }
  }
}

// Returns the least gap on the face, or infinity if nothing lies over it.
double add_face_contacts(const PairFrame& frame, const Convex& a, const Convex& b, const Axis& axis,
                         const Vec3& normal, const Vec3& shift, double range) {
  const bool of_b = axis.index < 3;
  const Convex& box = of_b ? b : a;
  const Convex& other = of_b ? a : b;
  const int k = axis.index % 3;
  const Mat3 axes{box.axes[(k + 1) % 3], box.axes[(k + 2) % 3], of_b ? normal : -normal};
  const Vec3 origin = box.center + axes.z * box.half[k];
  const Vec3 other_shift = of_b ? shift : -shift;

  const Vec3 tilt = other.axes * axes.z;
  const int f = largest_axis(abs(tilt));
  const Vec3 middle = axes * (other.center + other_shift - origin -
                              other.axes[f] * std::copysign(other.half[f], tilt[f]));
  const Vec3 u = axes * other.axes[(f + 1) % 3] * other.half[(f + 1) % 3];
  const Vec3 v = axes * other.axes[(f + 2) % 3] * other.half[(f + 2) % 3];
  ClippedFace polygon;    // NOLINT(*-member-init)
  ClippedFace half_done;  // NOLINT(*-member-init)
  polygon.corners[0] = to_array(middle + u + v);
  polygon.corners[1] = to_array(middle - u + v);
  polygon.corners[2] = to_array(middle - u - v);
  polygon.corners[3] = to_array(middle + u - v);
  polygon.count = 4;
  const Vec3 spread = abs(middle) + abs(u) + abs(v);
  for (int across = 0; across < 2; ++across) {
    const double limit = box.half[(k + 1 + across) % 3];
    if (spread[across] > limit + frame.slack) {
      clip(polygon, across, 1, limit, frame.slack, half_done);
      clip(half_done, across, -1, limit, frame.slack, polygon);
    }
  }

  double least = infinity;
  for (std::size_t i = 0; i < polygon.count; ++i) {
    const Vec3 corner = to_vec3(polygon.corners[i]);
    const double gap = corner.z - dot(normal, shift);
    least = std::min(least, gap);
    if (gap + std::min(0.0, axis.end - axis.start) <= range) {
      const Vec3 on_box = origin + axes.x * corner.x + axes.y * corner.y;
      const Vec3 on_other = on_box + axes.z * corner.z - other_shift;
      frame.add(normal, of_b ? on_other : on_box, of_b ? on_box : on_other, gap);
    }
  }
  return least;
}

bool add_edge_contacts(const PairFrame& frame, const Convex& a, const Convex& b, const Axis& axis,
                       const Vec3& normal, const Vec3& shift, double range) {
  const auto middle_of_edge = [](const Convex& box, int along, const Vec3& toward) {
    const Vec3 own = box.axes * toward;
    Vec3 corner{std::copysign(box.half.x, own.x), std::copysign(box.half.y, own.y),
                std::copysign(box.half.z, own.z)};
    corner[along] = 0;
    return box.place(corner);
  };
  const int i = axis.index / 3 - 2;
  const int j = axis.index % 3;
  const Vec3 middle_b = middle_of_edge(b, i, normal);
  const Vec3 offset = middle_of_edge(a, j, -normal) + shift - middle_b;
  const Vec3 across = cross(b.axes[i], a.axes[j]);
  const Vec3 gauge = across / norm_squared(across);
  const double along_b = dot(cross(offset, a.axes[j]), gauge);
  const double along_a = dot(cross(offset, b.axes[i]), gauge);
  if (std::abs(along_b) > b.half[i] + frame.slack || std::abs(along_a) > a.half[j] + frame.slack) {
    return false;
  }
  const Separation at{normal, axis.start + dot(normal, shift), middle_b + b.axes[i] * along_b};
  // Faces that are 14 degrees from touching cannot close unless the boxes turn fast.
  const double facing = largest(max(abs(a.axes * normal), abs(b.axes * normal)));
  if (facing < 0.97 && range < 2 * frame.margin && norm_squared(across) > 0.1) {
    frame.add(normal, at.on_a() - shift, at.on_b, axis.start);
  } else {
    add_manifold(frame, a, b, {at, shift, axis.start});
  }
  return true;
}

}  // namespace

bool collide_boxes(const PairFrame& frame, const Convex& a, const Convex& b, const Path& path) {
  AxisSearch search(a, b, path, frame.slack);
  if (!search.run()) {
    return true;
  }
  const Axis& best = search.best;
  const Vec3 normal = search.normal(best);
  for (const Axis& face : search.faces) {
    if (std::abs(face.start) > frame.flush || std::abs(dot(search.normal(face), normal)) > 0.9) {
      continue;
    }
    if (std::max(std::abs(face.start), std::abs(best.start)) <= frame.slack &&
        std::max(face.end, best.end) >= path.range - frame.margin - 2 * frame.slack) {
      return true;  // Diagonal neighbours in a grid, which only graze.
    }
    if (best.end < -frame.slack && face.end > best.end) {
      return false;  // They are level with each other, and may slide past.
    }
  }
  const double time = best.start <= frame.flush || best.end >= best.start - frame.flush
                          ? 0
                          : std::min(1.0, best.start / (best.start - best.end));
  const Vec3 shift = path.travel * time;
  if (best.index >= 6) {
    return add_edge_contacts(frame, a, b, best, normal, shift, path.range);
  }
  const std::size_t before = frame.points->size();
  const double least = add_face_contacts(frame, a, b, best, normal, shift, path.range);
  // The nearest point may lie beside the face, which matters if the boxes are about to meet.
  const bool closing = std::min(best.start, best.end) <= path.range - frame.margin;
  if (least > best.start + (closing ? frame.flush : frame.margin + frame.flush)) {
    frame.points->resize(before);
    return false;
  }
  return true;
}

}  // namespace stiction
