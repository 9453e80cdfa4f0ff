// Copies that start where an earlier run left them.
#pragma once

#include "io/scene/keys.hpp"
#include "io/scene/read_scene.hpp"
#include "model/item.hpp"

namespace stiction {

/// The list that gives `body` the poses, sizes and velocities of the recorded one's copies.
[[nodiscard]] CopyList read_recorded_copies(const Item& item, const RecordedCopies& source,
                                            const Body& body, const SceneFiles& files);

}  // namespace stiction
