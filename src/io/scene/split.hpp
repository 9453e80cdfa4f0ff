// One body for each object of an OBJ file.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/scene/read_scene.hpp"
#include "model/item.hpp"
#include "stiction/scene.hpp"

namespace stiction {

struct BodyPieces {
  std::vector<Body> bodies;
  std::map<std::string, std::size_t> objects;  ///< Where each body is, by its name in the file.
};

/// Copies of `whole`, in the file's order, each with the triangles of one object.
[[nodiscard]] BodyPieces split_body(const Item& item, const Body& whole, const SceneFiles& files);

/// Those whose object has that name, or else fits it as a shell pattern. Refuses if there is none.
[[nodiscard]] std::vector<Body*> pieces_named(const Item& item, const std::string& pattern,
                                              BodyPieces& pieces);

}  // namespace stiction
