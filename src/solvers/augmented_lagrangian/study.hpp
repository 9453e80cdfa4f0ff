// What an experiment may switch and watch (Zheng, Luo and Li, section 6.3). No scene sets these.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace stiction::lagrangian {

class NewtonSystem;
class Nodes;
struct NewtonStep;
struct Terms;

/// Which of a sweep's hits join the active set.
enum class Admission : std::uint8_t {
  earliest,  ///< Algorithm 3.
  all,
  /// Only those that the safe state has come near, which is all that a barrier would feel.
  reached,
};

struct SweepRecord {
  double share = 1;       ///< The paper's alpha.
  std::size_t hits = 0;   ///< Pairs that blocked it, or ended within their clearance.
  std::size_t pairs = 0;  ///< In the active set after it.
};

class Watcher {
 public:
  Watcher() = default;
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  virtual ~Watcher() = default;

  /// `system` is what the step solved, and the terms' gaps are those after it.
  virtual void descended(const NewtonStep& step, NewtonSystem& system, const Nodes& nodes,
                         const Terms& terms) = 0;
  virtual void swept(const SweepRecord& sweep) = 0;
};

struct Study {
  bool multipliers = true;  ///< Without them, the method is a plain penalty.
  Admission admission = Admission::earliest;
  double decay = 0.9;            ///< The paper's Gamma.
  bool keeps_far_pairs = false;  ///< Decay alone drops a pair, however far apart it has come.
  bool idle_stiffness = false;  ///< Every idle pair is in the Newton matrix (Algorithm 2, line 11).
  double early_weight = 1e-3;   ///< The paper's epsilon.
  std::optional<double> linear_tolerance;  ///< Of every PCG solve, as a share.
  Watcher* watcher = nullptr;
};

}  // namespace stiction::lagrangian
