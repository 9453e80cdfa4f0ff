#include "io/scene/archive.hpp"

#include "base/errors.hpp"
#include "io/mesh/point_cache.hpp"
#include "io/mesh/read_mesh.hpp"
#include "io/scene/copy_list.hpp"
#include "io/scene/keys.hpp"
#include "io/scene/read_scene.hpp"
#include "io/text/text.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

std::string join(const std::vector<std::string>& pieces, std::string_view between) {
  std::string text;
  for (const std::string& piece : pieces) text.append(text.empty() ? "" : between).append(piece);
  return text;
}

/// Writes values in YAML's flow style, with the shortest digits that read back the same.
class Writer {
 public:
  explicit Writer(SceneArchive& archive) : archive_(archive) {}

  /// "key: value" for each member that is required or differs from its default.
  template <class Owner>
  std::vector<std::string> entries(const Owner& owner) {
    [[maybe_unused]] static const Owner defaults{};
    std::vector<std::string> lines;
    for_each_key<Owner>([&](const auto& key) {
      const std::string value = write(owner.*key.member);
      if (key.rule == KeyRule::required || value != write(defaults.*key.member)) {
        lines.push_back(fmt::format("{}: {}", key.name, value));
      }
    });
    return lines;
  }

 private:
  template <class Value>
  std::string write(const Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      return std::string(words<Value>.at(static_cast<std::size_t>(value)));
    } else if constexpr (std::is_arithmetic_v<Value>) {
      return fmt::format("{}", value);
    } else {
      return write_keys(value);
    }
  }

  template <class Owner>
  std::string write_keys(const Owner& owner) {
    return "{" + join(entries(owner), ", ") + "}";
  }

  static std::string write(const std::string& text) {
    const std::optional<std::u32string> letters = code_points(text);
    if (!letters) refuse("the name {} is not valid UTF-8.", quoted_text(text));
    std::string written = "\"";
    for (const char32_t letter : *letters) {
      if (letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\') {
        written += static_cast<char>(letter);
      } else {
        written += fmt::format("\\U{:08X}", static_cast<std::uint32_t>(letter));
      }
    }
    return written + '"';
  }

  template <class Value>
  std::string write(const std::optional<Value>& value) {
    return value ? write(*value) : "null";
  }

  template <class Values>
  std::string write_list(const Values& values, std::string_view before = "") {
    std::vector<std::string> items;
    for (const auto& value : values) items.push_back(std::string(before) + write(value));
    return "[" + join(items, before.empty() ? ", " : ",") + "]";
  }
  template <class Value, std::size_t count>
  std::string write(const std::array<Value, count>& values) {
    return write_list(values);
  }
  template <class Value>
  std::string write(const std::vector<Value>& values) {
    return write_list(values, std::is_same_v<Value, Vector3> ? "" : "\n  ");
  }

  std::string write(const std::map<std::string, Material>& materials) {
    std::vector<std::string> items;
    for (const auto& [name, material] : materials) {
      items.push_back("\n  ? " + write(name) + " : " + write(material));  // "?" allows any length.
    }
    return "{" + join(items, ",") + "}";
  }

  std::string write(const Periodic& periodic) {
    return write(PeriodicKeys{periodic.sides[0], periodic.sides[1], periodic.sides[2]});
  }

  std::string write(const Quaternion& rotation) {
    return "{quaternion: " + write_list(rotation) + "}";
  }

  std::string write(const shapes::Any& shape) {
    if (const auto* compound = std::get_if<shapes::Compound>(&shape);
        compound != nullptr && compound->clump) {
      std::vector<ClumpKeys> spheres;
      for (const shapes::Part& part : compound->parts) {
        const auto* sphere = std::get_if<shapes::Sphere>(&part.shape);
        if (sphere == nullptr) refuse("a clump of the scene has a part that is no sphere.");
        spheres.push_back({sphere->radius, part.position});
      }
      return "{clump: " + write(spheres) + "}";
    }
    const std::string sizes = std::visit([this](const auto& kind) { return write(kind); }, shape);
    return fmt::format("{{{}: {}}}", words<shapes::Any>.at(shape.index()), sizes);
  }
  std::string write(const shapes::Compound& compound) { return write(compound.parts); }

  std::string write(const Body& body) {
    in_cloth_ = body.type == BodyType::cloth;
    return write_keys(body);
  }

  std::string write(const shapes::Mesh& mesh) {
    if (!mesh.triangles && !mesh.tetrahedra) refuse("a mesh of the scene has no triangles.");
    const bool laid_out = in_cloth_ || mesh.animation;
    std::string& name = mesh_names_[{mesh.triangles.get(), mesh.tetrahedra.get(), laid_out}];
    if (name.empty()) {
      name = mesh.tetrahedra ? attach("mesh", ".msh", write_gmsh(*mesh.tetrahedra))
             : laid_out      ? attach("mesh", ".obj", write_obj(*mesh.triangles))
                             : attach("mesh", ".ply", write_ply(*mesh.triangles));
    }
    shapes::Mesh attached = mesh;
    attached.file = name;
    if (attached.animation && attached.animation->cache) {
      attached.animation->file = attach("animation", ".pc2", write_pc2(*attached.animation->cache));
    }
    return write_keys(attached);
  }

  std::string write(const Copies& copies) {
    if (const auto* lattice = std::get_if<Lattice>(&copies)) return write(*lattice);
    if (const auto* emitter = std::get_if<Emitter>(&copies)) return write(EmitterKeys{*emitter});
    if (const auto* fill = std::get_if<Fill>(&copies)) return write(FillKeys{*fill});
    const auto& list = std::get<CopyList>(copies);
    const bool state =
        list.rotations.size() + list.velocities.size() + list.angular_velocities.size() > 0;
    return write(CopyFileKeys{attach("copies", ".csv", write_copy_list(list)), state});
  }

  std::string attach(std::string_view stem, std::string_view extension, std::string bytes) {
    std::string name = fmt::format("{}{}{}", stem, archive_.files.size(), extension);
    archive_.files[name] = std::move(bytes);
    return name;
  }

  SceneArchive& archive_;
  std::map<std::tuple<const void*, const void*, bool>, std::string> mesh_names_;
  bool in_cloth_ = false;  ///< Its mesh keeps its polygons, UVs and groups.
};

}  // namespace

SceneArchive archive_scene(const Scene& scene) {
  SceneArchive archive;
  const std::vector<std::string> lines = Writer(archive).entries(scene);
  archive.text = fmt::format("version: {}\n{}\n", scene_version, join(lines, "\n"));
  return archive;
}

void set_duration(SceneArchive& archive, double duration) {
  // Only the keys of the top level start a line.
  const std::size_t start = archive.text.find("\nduration: ");
  if (start == std::string::npos) refuse("the recording's scene has no duration.");
  archive.text.replace(start, archive.text.find('\n', start + 1) - start,
                       fmt::format("\nduration: {}", duration));
}

Scene restore_scene(const SceneArchive& archive, const std::string& name) {
  const auto read = [&](const std::string& file) {
    const auto found = archive.files.find(file);
    if (found == archive.files.end()) refuse("the attached file {} is missing.", quoted_text(file));
    return found->second;
  };
  return read_scene(parse_document(archive.text, name),
                    {[](const std::string& file) { return file; }, read});
}

}  // namespace stiction
