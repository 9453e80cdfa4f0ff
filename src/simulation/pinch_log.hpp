// The steps in which a kinematic body was held back from cloth, as warnings.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "model/model.hpp"
#include "model/state.hpp"

namespace stiction {

class PinchLog {
 public:
  /// `bodies` are the indices of the kinematic body and the cloth, and `lag` is in metres.
  void add(const Model& model, const StateData& next, const std::array<std::uint32_t, 2>& bodies,
           double lag);
  /// Each two bodies have one warning, which is rewritten as they go on.
  void warn(std::vector<std::string>& warnings) const;

 private:
  struct Entry {
    double first_time = 0;
    double lag = 0;
    std::string names;
    std::string text;
  };
  std::map<std::array<std::uint32_t, 2>, Entry> entries_;
};

}  // namespace stiction
