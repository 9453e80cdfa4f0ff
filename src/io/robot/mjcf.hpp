// The MJCF reader. Its parts are in mjcf.cpp and the mjcf_*.cpp beside it.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "io/robot/formats.hpp"

namespace stiction::robot {

/// Replaces each <include> by what its file holds. `file` is that of `root`.
void splice_includes(Element& root, const std::string& file, const Assets& assets);

class MjcfReader {
 public:
  MjcfReader(const Element& root, const Options& options, Assets& assets, Robot& robot)
      : root_(root), options_(options), assets_(assets), robot_(robot) {}

  void read();

 private:
  using Interval = std::array<double, 2>;

  struct Compiler {
    double radians = 0;  ///< In the file's unit of angle.
    std::string euler_order = "xyz";
    std::string mesh_folder;
    bool strip_paths = false;
    std::string_view inertia_from_geoms = "auto";
    Interval inertia_groups{0, 5};
    bool balance_inertia = false;
    double least_mass = 0;
    double least_inertia = 0;
  };
  /// Where an element of a body is written: the frames around it, and their class.
  struct Nested {
    const Element* element = nullptr;
    Pose frame;
    std::string class_name;
  };
  struct Site {
    std::size_t link = ground;
    Pose pose;
  };
  /// A motor's target is `offset + gain * control`. Without a drive the actuator was left out.
  struct Control {
    std::optional<std::size_t> drive;
    double gain = 0;
    double offset = 0;
  };
  /// The numbers that a joint has in a keyframe.
  struct Coordinate {
    std::size_t index = 0;  ///< Of a link if there are seven, and otherwise of a drive.
    std::size_t count = 1;
  };

  void read_compiler();
  void read_class(const Element& element, const std::string& parent);
  [[nodiscard]] Attributes with_defaults(const Element& element, std::string_view kind,
                                         const std::string& class_name = "main",
                                         const std::string& owner = "") const;
  /// The elements of every section with that tag.
  [[nodiscard]] std::vector<const Element*> contents(std::string_view section) const;
  [[nodiscard]] Quat orientation(const Attributes& given) const;
  [[nodiscard]] static std::optional<Interval> interval(const Attributes& given,
                                                        std::string_view range,
                                                        std::string_view limited);
  void read_keyframe();

  void gather(const Nested& outer, const std::string& owner, std::vector<Nested>& found) const;
  void read_body(const Nested& body, std::size_t parent);
  void read_inner(std::span<const Nested> inner, std::size_t link);
  [[nodiscard]] Drive read_joint(const Nested& nested, const Attributes& given,
                                 const std::string& default_name);
  static void read_resistance(const Attributes& given, Joint& joint);
  [[nodiscard]] Inertial read_inertial(const Element& element, const std::string& owner) const;

  /// Returns their mass, if that is `wanted`.
  Inertial read_geoms(std::span<const Nested> inner, bool wanted, Link& link);
  shapes::Part read_shape(const Attributes& given, const Pose& frame);
  shapes::Any read_mesh(const Attributes& geom);

  [[nodiscard]] std::size_t link_named(const Attributes& given, std::string_view key) const;
  void read_contacts();
  void read_tendons();
  void read_equalities();
  void read_closure(const Element& element, const Attributes& given, const std::string& name);

  void read_actuator(const Element& element);
  [[nodiscard]] double inertia_along(const Joint& joint) const;

  const Element& root_;
  const Options& options_;
  Assets& assets_;
  Robot& robot_;
  Compiler compiler_;
  std::map<std::string, std::vector<const Element*>> classes_;  // From the outermost class in.
  std::map<std::string, const Element*> meshes_;
  std::set<std::string> paired_geoms_;
  std::set<std::string> tied_sites_;
  std::map<std::string, std::size_t> links_;
  std::map<std::string, std::size_t> geom_links_;
  std::map<std::string, Site> sites_;
  std::map<std::string, std::optional<std::size_t>> tendons_;  // The drives of the fixed ones.
  std::map<std::string, Interval> force_bounds_;
  std::vector<Coordinate> coordinates_;
  std::vector<Control> controls_;
  std::size_t visual_geoms_ = 0;
  bool more_friction_ = false;
};

}  // namespace stiction::robot
