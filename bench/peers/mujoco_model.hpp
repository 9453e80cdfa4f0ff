// What the drivers of MuJoCo share.
#pragma once

#include <mujoco/mujoco.h>

#include "world.hpp"

namespace bench {

struct Mujoco {
  explicit Mujoco(const std::string& xml) {
    mju_user_warning = [](const char* message) { std::cerr << message << '\n'; };
    std::array<char, 1024> error{};
    mjSpec* spec = mj_parseXMLString(xml.c_str(), nullptr, error.data(), int(error.size()));
    if (spec == nullptr) give_up(error.data());
    model = mj_compile(spec, nullptr);
    if (model == nullptr) give_up(mjs_getError(spec));
    data = mj_makeData(model);
    // After a warning MuJoCo resets the bodies, which would pass for standing still.
    mju_user_warning = [](const char* message) { give_up(message); };
  }

  void step(int count) const {
    for (int i = 0; i < count; ++i) mj_step(model, data);
  }

  const mjModel* model = nullptr;
  mjData* data = nullptr;
};

}  // namespace bench
