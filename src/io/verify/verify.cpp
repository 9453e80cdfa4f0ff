#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "base/errors.hpp"
#include "exec/parallel.hpp"
#include "geometry/solid_mesh.hpp"
#include "io/recording/reader.hpp"
#include "io/verify/frame_crossings.hpp"
#include "model/build.hpp"
#include "model/spelling.hpp"
#include "stiction/recording.hpp"

namespace stiction {
namespace {

constexpr std::size_t most_crossings = 10000;

struct SearchedFrame {
  RecordedFrame recorded;
  std::vector<PlacedBody> bodies;
  FrameCrossings crossings;
};

/// Tells the crossings that were there at the start, and have at most moved within the parts that
/// were crossed or sunk then.
class StartingCrossings {
 public:
  explicit StartingCrossings(SearchedFrame first) : first_(std::move(first)) {
    for (const auto& [pair, faces] : first_.crossings) {
      for (int side = 0; side < 2; ++side) {
        const PlacedBody& body = first_.bodies[pair[side]];
        std::map<std::uint32_t, bool>& patch = patches_[{pair[side], pair[1 - side]}];
        for (std::size_t i = 0; deforms(body.type) && i < faces.size(); ++i) {
          for (const std::uint32_t vertex : body.triangles[faces[i][side]]) patch[vertex] = true;
        }
      }
    }
  }

  bool include(const RecordedBody& tag_a, const RecordedBody& tag_b, const FacePair& faces) {
    const std::optional<std::size_t> a = first_.recorded.index_of(tag_a.id);
    const std::optional<std::size_t> b = first_.recorded.index_of(tag_b.id);
    if (!a || !b || !patches_.contains({*a, *b})) return false;
    if (!deforms(first_.bodies[*a].type) && !deforms(first_.bodies[*b].type)) return true;
    return in_patch(*a, faces[0], *b) || in_patch(*b, faces[1], *a);
  }

 private:
  bool in_patch(std::size_t index, std::uint32_t face, std::size_t other_index) {
    const PlacedBody& body = first_.bodies[index];
    const PlacedBody& other = first_.bodies[other_index];
    if (!deforms(body.type) || face >= body.triangles.size()) return false;
    std::map<std::uint32_t, bool>& patch = patches_[{index, other_index}];
    return std::any_of(
        body.triangles[face].begin(), body.triangles[face].end(), [&](std::uint32_t vertex) {
          const auto [entry, fresh] = patch.try_emplace(vertex, false);
          if (fresh && other.solid && index != other_index) {
            entry->second =
                winding_number(other.vertices, other.triangles, body.vertices[vertex]) > 0.5;
          }
          return entry->second;
        });
  }

  SearchedFrame first_;
  /// For a body and one that it crossed: whether each vertex asked about was in the crossed part.
  std::map<std::array<std::size_t, 2>, std::map<std::uint32_t, bool>> patches_;
};

std::string describe(const Crossing& crossing, double time) {
  const auto& [a, b] = crossing.bodies;
  std::string text = a == b ? fmt::format("{} crosses itself", quoted_text(a))
                            : fmt::format("{} and {} cross", quoted_text(a), quoted_text(b));
  if (crossing.from_start) {
    text += crossing.last_frame == 0
                ? " at the start only"
                : fmt::format(" from the start, last in frame {}", crossing.last_frame);
  } else {
    text += fmt::format(" in frame {} ({:g} s)", crossing.first_frame, time);
    if (crossing.frame_count > 1) {
      text += fmt::format(" and {} more, last in frame {}", crossing.frame_count - 1,
                          crossing.last_frame);
    }
  }
  const char* separator = ": ";
  for (int side = 0; side < 2; ++side) {
    if (crossing.faces[side].empty()) continue;
    text += fmt::format("{}{} of {}", std::exchange(separator, "; "),
                        numbered_text("face", crossing.faces[side]),
                        quoted_text(crossing.bodies[side]));
  }
  return text + ".";
}

class CrossingLog {
 public:
  explicit CrossingLog(const RecordingHeader& header) : header_(header) {}

  void add(const SearchedFrame& frame) {
    if (!start_) start_.emplace(frame);
    for (const auto& [pair, all] : frame.crossings) {
      const std::array tags{frame.bodies[pair[0]].tag, frame.bodies[pair[1]].tag};
      std::array<std::vector<FacePair>, 2> by_age;
      for (const FacePair& faces : all) {
        by_age[start_->include(tags[0], tags[1], faces) ? 1 : 0].push_back(faces);
      }
      for (const bool old : {false, true}) {
        if (!by_age[old ? 1 : 0].empty()) note(frame.recorded, tags, old, by_age[old ? 1 : 0]);
      }
    }
  }

  [[nodiscard]] bool is_full() const { return entries_.size() >= most_crossings; }

  std::vector<Crossing> take() {
    std::vector<Crossing> crossings;
    for (auto& [key, entry] : entries_) {
      entry.crossing.description = describe(entry.crossing, entry.time);
      crossings.push_back(std::move(entry.crossing));
    }
    std::stable_sort(crossings.begin(), crossings.end(), [](const Crossing& a, const Crossing& b) {
      return std::tie(a.from_start, a.first_frame) < std::tie(b.from_start, b.first_frame);
    });
    return crossings;
  }

 private:
  struct Entry {
    Crossing crossing;
    double time = 0;
  };

  void note(const RecordedFrame& frame, const std::array<RecordedBody, 2>& tags, bool old,
            std::span<const FacePair> faces) {
    const std::tuple key(tags[0].id, tags[1].id, old);
    if (is_full() && !entries_.contains(key)) return;
    Entry& entry = entries_[key];
    Crossing& crossing = entry.crossing;
    crossing.last_frame = frame.index;
    if (crossing.frame_count++ > 0) return;
    entry.time = frame.time;
    crossing.first_frame = frame.index;
    crossing.from_start = old;
    std::array<std::set<std::uint32_t>, 2> own;
    for (int side = 0; side < 2; ++side) {
      for (const FacePair& pair : faces)
        own[tags[0].id == tags[1].id ? 0 : side].insert(pair[side]);
    }
    for (int side = 0; side < 2; ++side) {
      crossing.bodies[side] = body_name(header_, tags[side]);
      crossing.faces[side].assign(own[side].begin(), own[side].lower_bound(whole_surface));
    }
  }

  const RecordingHeader& header_;
  std::optional<StartingCrossings> start_;
  std::map<std::tuple<std::uint32_t, std::uint32_t, bool>, Entry> entries_;
};

}  // namespace

Verification Recording::verify(const std::function<bool(double)>& on_progress) const {
  const std::string name = reader_->file().string();
  const Model model = build_world(restore_scene(reader_->scene(), name)).model;
  if (model.kinds.size() != reader_->header().kinds.size()) {
    refuse("{}: the recording is damaged: its scene has other bodies than its frames.", name);
  }
  const VerifiedScene scene(reader_->header(), model);
  const std::int64_t frames = frame_count();
  CrossingLog log(scene.header);
  Verification result;
  Threads(0).run([&] {
    while (result.frames < frames && !log.is_full()) {
      if (on_progress &&
          !on_progress(static_cast<double>(result.frames) / static_cast<double>(frames))) {
        fail("{}: the search was stopped at frame {}.", name, result.frames);
      }
      std::vector<SearchedFrame> batch(
          std::min(thread_count(), static_cast<std::size_t>(frames - result.frames)));
      std::int64_t next = result.frames;
      for (SearchedFrame& frame : batch) frame.recorded = reader_->frame(next++);
      for_each_task(batch.size(), [&](std::size_t i) {
        batch[i].bodies = place_bodies(scene, batch[i].recorded);
        batch[i].crossings = find_crossings(model, batch[i].bodies);
      });
      for (std::size_t i = 0; i < batch.size() && !log.is_full(); ++i, ++result.frames)
        log.add(batch[i]);
    }
  });
  result.crossings = log.take();
  return result;
}

}  // namespace stiction
