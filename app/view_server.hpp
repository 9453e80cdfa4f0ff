// The viewer over HTTP, on the loopback address alone.
#pragma once

#include <functional>
#include <optional>

#include "stiction/viewer.hpp"

namespace stiction::app {

constexpr int usual_port = 8642;

/// Serves until `interrupted`. Port 0 is any that is free. `on_open` is given the port.
void serve(const Viewer& viewer, std::optional<int> port, const std::function<void(int)>& on_open);

}  // namespace stiction::app
