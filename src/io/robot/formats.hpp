// What the readers of the two formats share.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "io/robot/robot.hpp"
#include "io/robot/xml.hpp"
#include "io/wording.hpp"
#include "model/spelling.hpp"

namespace stiction::robot {

/// Runs `work`, and gives its refusal, if it makes one.
template <class Work>
std::optional<std::string> refusal_of(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::bad_input) throw;
    return valid_utf8(error.what());
  }
  return std::nullopt;
}

/// Refuses a name that is not there. `what` is the kind of thing, such as "body".
template <class Value>
const Value& named(const Item& item, const std::map<std::string, Value>& things,
                   std::string_view what, const std::string& name) {
  if (const auto found = things.find(name); found != things.end()) return found->second;
  item.refuse("unknown {} {}. {}", what, quoted_text(name),
              things.empty() ? "The file has none." : suggest(name, things));
}

/// The files that a robot names. Names are as the scene would write them.
class Assets {
 public:
  Assets(const SceneFiles& files, std::vector<std::string>& notes) : files_(files), notes_(notes) {}

  struct Found {
    std::string path;
    std::string bytes;
    std::size_t candidate = 0;
  };
  /// The first of the candidates that can be read.
  [[nodiscard]] Found find(const Item& item, std::span<const std::string> candidates,
                           std::string_view advice) const;

  /// A mesh that encloses no volume is replaced by its hull, with a note.
  shapes::Mesh mesh(const Item& item, std::span<const std::string> candidates,
                    std::string_view advice, const Vec3& scale, bool convex);

 private:
  struct Loaded {
    shapes::Mesh mesh;
    std::optional<bool> solid;
  };
  const SceneFiles& files_;
  std::vector<std::string>& notes_;
  std::map<std::string, Loaded> meshes_;
};

/// Refuses the element if it makes one link too many.
void check_link_count(const Element& link, std::size_t count);

/// `name` as seen from the folder of `file`.
[[nodiscard]] std::string beside(const std::string& file, std::string name);

[[nodiscard]] shapes::Part placed(shapes::Any shape, const Pose& pose);

[[nodiscard]] bool has_plane(std::span<const shapes::Part> parts);
/// Of the parts at a density of one, or no mass if one is a plane.
[[nodiscard]] Inertial solid_inertial(const Item& item, std::span<const shapes::Part> parts);
[[nodiscard]] Inertial operator*(Inertial inertial, double factor);
/// Of the two as one body.
[[nodiscard]] Inertial operator+(const Inertial& a, const Inertial& b);
/// In the frame in which its own has that pose.
[[nodiscard]] Inertial operator*(const Pose& pose, Inertial inertial);

[[nodiscard]] Drive weld_named(std::string name, std::string origin);

/// A tendon that holds the first joint at `ratio` times the second, plus `offset`.
[[nodiscard]] Drive gear(std::string name, std::string origin,
                         const std::array<std::string, 2>& joints, double ratio, double offset);

void read_urdf(const Element& root, const Options& options, Assets& assets, Robot& robot);
/// Splices the included files into `root`.
void read_mjcf(Element& root, const Options& options, Assets& assets, Robot& robot);

}  // namespace stiction::robot
