// ChoosePairs a stage at a time, so that each stage fills the lanes of packs and seldom branches.
#include "collision/features/choose_pairs.hpp"
#include "linalg/gather.hpp"

namespace stiction::STICTION_TARGET {
namespace {

constexpr std::size_t run_length = 64;
using Run = std::array<std::uint32_t, run_length>;

/// The pairs of features whose boxes meet, for up to a run of carrier pairs.
STICTION_INLINE void find_meetings(const ChoosePairs& kernel, std::size_t first, std::size_t count,
                                   Run& met) {
  std::array<Run, 9> short_bits;  // NOLINT(*-member-init): filled below
  std::array<Run, 6> corners;     // NOLINT(*-member-init)
  for (std::size_t at = 0; at < run_length; ++at) {
    const std::array<std::uint32_t, 2> pair = kernel.carrier_pairs[first + (at < count ? at : 0)];
    const Carrier a = kernel.tree.carriers[pair[0]];
    const Carrier b = kernel.tree.carriers[pair[1]];
    const Reads<MovingBox> boxes = kernel.tree.vertex_boxes;
    // Stored only once all are found, since a store would make the compiler load the boxes again.
    std::array<std::uint32_t, 9> bits{};
#pragma GCC unroll 9
    for (std::size_t k = 0; k < 9; ++k)
      bits[k] = boxes[a.corners[k / 3]].short_of(boxes[b.corners[k % 3]]);
#pragma GCC unroll 9
    for (std::size_t k = 0; k < 9; ++k) short_bits[k][at] = bits[k];
#pragma GCC unroll 3
    for (std::size_t i = 0; i < 3; ++i) {
      corners[i][at] = a.corners[i];
      corners[3 + i][at] = b.corners[i];
    }
    met[at] = feature_bits::carried_pairs(a, b);
  }
  // The compiler turns this loop into packs.
  for (std::size_t at = 0; at < run_length; ++at) {
    met[at] &= feature_bits::meeting_pairs(
        [&](int i, int j) __attribute__((always_inline)) { return short_bits[3 * i + j][at]; },
        [&](int i, int j)
            __attribute__((always_inline)) { return corners[i][at] != corners[3 + j][at]; });
  }
}

/// Collects pairs of features of one kind until they fill a pack.
template <PairKind Kind>
class Chooser {
 public:
  STICTION_INLINE explicit Chooser(const ChoosePairs& kernel) : kernel_(kernel) {}

  STICTION_INLINE void offer(std::size_t first, std::size_t count, const Run& met) {
    constexpr std::uint32_t own =
        Kind == PairKind::edge_edge ? feature_bits::edge_pairs : ~feature_bits::edge_pairs;
    std::array<std::uint8_t, run_length> busy;  // NOLINT(*-member-init): a hot path
    std::size_t busy_count = 0;
    for (std::size_t at = 0; at < count; ++at) {
      busy[busy_count] = static_cast<std::uint8_t>(at);
      busy_count += (met[at] & own) != 0 ? 1 : 0;
    }
    for (std::size_t next = 0; next < busy_count; ++next) {
      const std::size_t index = first + busy[next];
      const Carrier& a = kernel_.tree.carriers[kernel_.carrier_pairs[index][0]];
      const Carrier& b = kernel_.tree.carriers[kernel_.carrier_pairs[index][1]];
      for (std::uint32_t bits = met[busy[next]] & own; bits != 0; bits &= bits - 1) {
        const std::uint32_t bit = lowest_bit(bits);
        waiting_[count_++] = {feature_bits::corners_at<Kind>(a, b, bit), index, bit};
        if (count_ == waiting_.size()) choose();
      }
    }
  }

  void choose() {
    for (std::size_t at = count_; at % width != 0; ++at) waiting_[at] = waiting_[0];
    for (std::size_t first = 0; first < count_; first += width) {
      const Waiting* const pack = &waiting_[first];
      const Doubles reach = gather_one([&](std::size_t lane) __attribute__((always_inline)) {
        return kernel_.reach(pack[lane].corners);
      });
      const Doubles near =
          parting_line::parts<Kind>(places(kernel_.from, pack), places(kernel_.to, pack), reach)
              ? Doubles{}
              : splat<Doubles>(1);
      std::array<double, width> flags;  // NOLINT(*-member-init)
      __builtin_memcpy(&flags, &near, sizeof flags);
      for (std::size_t lane = 0; lane < width && first + lane < count_; ++lane) {
        if (flags[lane] == 0 || !kernel_.surface.may_meet(Kind, pack[lane].corners)) continue;
        kernel_.choices[pack[lane].index] |= 1U << pack[lane].bit;
        ++kernel_.counts[pack[lane].index];
      }
    }
    count_ = 0;
  }

 private:
  struct Waiting {
    std::array<std::uint32_t, 4> corners;
    std::size_t index;
    std::uint32_t bit;
  };

  STICTION_INLINE static std::array<Vec3Of<Doubles>, 4> places(Reads<Vec3> positions,
                                                               const Waiting* pack) {
    const auto place = [&](int corner) __attribute__((always_inline)) {
      const auto along = [&](double Vec3::*axis) __attribute__((always_inline)) {
        return gather_one([&](std::size_t lane) __attribute__((always_inline)) {
          return positions[pack[lane].corners[corner]].*axis;
        });
      };
      return Vec3Of<Doubles>{along(&Vec3::x), along(&Vec3::y), along(&Vec3::z)};
    };
    return {place(0), place(1), place(2), place(3)};
  }

  const ChoosePairs& kernel_;
  std::array<Waiting, 32> waiting_{};
  std::size_t count_ = 0;
};

}  // namespace

void choose_pairs(const ChoosePairs& kernel, std::size_t begin, std::size_t end) {
  Chooser<PairKind::edge_edge> edges(kernel);
  Chooser<PairKind::vertex_face> faces(kernel);
  for (std::size_t first = begin; first < end; first += run_length) {
    const std::size_t count = smaller(run_length, end - first);
    Run met;  // NOLINT(*-member-init): filled next
    find_meetings(kernel, first, count, met);
    __builtin_memset(&kernel.choices[first], 0, count * sizeof(std::uint32_t));
    __builtin_memset(&kernel.counts[first], 0, count * sizeof(std::uint32_t));
    edges.offer(first, count, met);
    faces.offer(first, count, met);
  }
  edges.choose();
  faces.choose();
}

}  // namespace stiction::STICTION_TARGET
