// One body for each object of an OBJ file.
#pragma once

#include <string>
#include <vector>

#include "io/scene/read_scene.hpp"
#include "model/item.hpp"
#include "stiction/scene.hpp"

namespace stiction {

struct BodyPiece {
  std::string object;  ///< Its name in the file.
  Body body;
};

/// Copies of `whole`, in the file's order, each with the triangles of one object.
[[nodiscard]] std::vector<BodyPiece> split_body(const Item& item, const Body& whole,
                                                const SceneFiles& files);

/// Those whose object has that name, or else fits it as a shell pattern. Refuses if there is none.
[[nodiscard]] std::vector<Body*> pieces_named(const Item& item, const std::string& pattern,
                                              std::vector<BodyPiece>& pieces);

}  // namespace stiction
