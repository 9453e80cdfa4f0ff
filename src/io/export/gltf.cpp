// Binary glTF: a node for each body, a mesh for each kind, and one animation that moves them all.
// A body that deforms has a mesh of its own, with a morph target for each frame after the first.
#include <fmt/core.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <span>
#include <sstream>

#include "base/errors.hpp"
#include "io/export/exporters.hpp"
#include "io/export/morphs.hpp"
#include "io/export/text.hpp"
#include "io/picture/colours.hpp"
#include "io/picture/shaded_mesh.hpp"
#include "io/wording.hpp"

namespace stiction {
namespace {

using Turn = std::array<float, 4>;  // x, y, z, w

/// The format ends at 4 GB, and a file is built in memory several times over.
constexpr double most_poses = 50e6;
constexpr std::size_t most_nodes = 200'000;

/// One body through the frames that hold it, which follow one another.
struct Track {
  RecordedBody body;
  float scale = 1;
  std::size_t first_frame = 0;
  std::vector<Triple> positions;
  std::vector<Turn> turns;
  std::optional<Morphs> morphs;

  void add(const Pose& pose) {
    Quat rotation = pose.rotation;
    if (!turns.empty()) {
      // Of the two quaternions for a rotation, the nearer one interpolates the short way.
      const auto [x, y, z, w] = turns.back();
      if (w * rotation.w + dot(Vec3{x, y, z}, rotation.v) < 0)
        rotation = {-rotation.w, -rotation.v};
    }
    const auto [x, y, z] = narrowed(rotation.v);
    turns.push_back({x, y, z, static_cast<float>(rotation.w)});
    positions.push_back(narrowed(pose.position));
  }
};

std::map<std::uint32_t, Track> read_tracks(const ExportJob& job) {
  double poses = 0;
  for (const FrameInfo& frame : job.frames) poses += static_cast<double>(frame.body_count);
  if (poses > most_poses) {
    refuse("{}: {:.0f} poses are too many for glTF. Take fewer frames with --every, or use .pvd.",
           job.file.string(), poses);
  }
  check_morphs_fit(job);
  const Colouring colouring = job.options.picture.colour;
  std::map<std::uint32_t, Track> tracks;
  for (std::size_t at = 0; at < job.frames.size(); ++at) {
    const RecordedFrame frame = job.read(at, {.motion = varies_over_surface(colouring)});
    for (std::size_t index = 0; index < frame.body_count; ++index) {
      const RecordedBody& body = frame.bodies[index];
      if (shape_of(job.header(), body).mesh.triangles.empty()) continue;
      Track& track =
          tracks.try_emplace(body.id, Track{body, static_cast<float>(frame.scale(index)), at})
              .first->second;
      track.add(frame.pose(index));
      if (const DeformedBody* deformed = frame.deformed_body(index)) {
        if (!track.morphs) track.morphs.emplace();
        track.morphs->add(shape_of(job.header(), body), *deformed, frame.positions[index],
                          colouring);
      }
    }
    if (tracks.size() > most_nodes) {
      refuse("{}: over {} bodies are too many for glTF. Use .pvd.", job.file.string(), most_nodes);
    }
  }
  std::vector<Morphs*> morphs;
  for (auto& [id, track] : tracks) {
    if (track.morphs) morphs.push_back(&*track.morphs);
  }
  colour_morphs(morphs);
  return tracks;
}

class Builder {
 public:
  explicit Builder(const ExportJob& job) : header_(job.header()) {
    model_.asset.version = "2.0";
    model_.asset.generator = "stiction";
    model_.buffers.emplace_back();
    model_.defaultScene = 0;
    model_.scenes.emplace_back().nodes = {0};
    tinygltf::Node& root = model_.nodes.emplace_back();
    root.name = "z_up";
    root.rotation = {-std::numbers::sqrt2 / 2, 0, 0, std::numbers::sqrt2 / 2};
    animation_.name = "run";
    for (const FrameInfo& frame : job.frames) {
      const float least = times_.empty() ? 0 : std::nextafter(times_.back(), HUGE_VALF);
      times_.push_back(std::max(least, static_cast<float>(frame.time)));
    }
  }

  void add(const Track& track) {
    tinygltf::Node node;
    node.name = valid_utf8(body_name(header_, track.body));
    node.mesh =
        track.morphs ? morphing_mesh(track.body.kind, *track.morphs) : mesh_of(track.body.kind);
    node.translation.assign(track.positions[0].begin(), track.positions[0].end());
    node.rotation.assign(track.turns[0].begin(), track.turns[0].end());
    const double scale = track.first_frame == 0 ? track.scale : 0;
    if (scale != 1) node.scale.assign(3, scale);
    model_.nodes[0].children.push_back(static_cast<int>(model_.nodes.size()));
    model_.nodes.push_back(std::move(node));
    animate_if_it_changes("translation", track, track.positions, TINYGLTF_TYPE_VEC3);
    animate_if_it_changes("rotation", track, track.turns, TINYGLTF_TYPE_VEC4);
    if (track.positions.size() < times_.size()) animate_presence(track);
    if (track.morphs && track.positions.size() > 1) animate_morphs(track);
  }

  [[nodiscard]] std::string finish() {
    if (!animation_.channels.empty()) model_.animations.push_back(std::move(animation_));
    if (model_.bufferViews.empty()) model_.buffers.clear();
    std::ostringstream stream;
    if (!tinygltf::TinyGLTF().WriteGltfSceneToStream(&model_, stream, false, true) || !stream) {
      fail("out of memory for the glTF file. Take fewer frames with --every.");
    }
    return std::move(stream).str();
  }

 private:
  /// Returns the accessor. All keyframes share one view, to keep the JSON short.
  template <class Item>
  int store(const std::vector<Item>& items, int type, int target = 0) {
    std::vector<unsigned char>& data = model_.buffers[0].data;
    if (target != 0 || model_.bufferViews.back().target != 0) {
      tinygltf::BufferView& view = model_.bufferViews.emplace_back();
      view.buffer = 0;
      view.byteOffset = data.size();
      view.target = target;
    }
    tinygltf::Accessor& accessor = model_.accessors.emplace_back();
    accessor.bufferView = static_cast<int>(model_.bufferViews.size()) - 1;
    accessor.byteOffset = model_.bufferViews.back().byteLength;
    accessor.type = type;
    const bool indices = target == TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER;
    accessor.componentType =
        indices ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT : TINYGLTF_COMPONENT_TYPE_FLOAT;
    accessor.count = items.size() * (indices ? 3 : 1);
    const auto* bytes = reinterpret_cast<const unsigned char*>(items.data());
    data.insert(data.end(), bytes, bytes + items.size() * sizeof(Item));
    model_.bufferViews.back().byteLength += items.size() * sizeof(Item);
    return static_cast<int>(model_.accessors.size()) - 1;
  }

  std::map<std::string, int> store_attributes(const VertexAttributes& given) {
    std::map<std::string, int> accessors{{"POSITION", store_positions(given.positions)}};
    accessors["NORMAL"] = store(given.normals, TINYGLTF_TYPE_VEC3, TINYGLTF_TARGET_ARRAY_BUFFER);
    if (!given.colours.empty()) {
      accessors["COLOR_0"] = store(given.colours, TINYGLTF_TYPE_VEC3, TINYGLTF_TARGET_ARRAY_BUFFER);
    }
    return accessors;
  }

  int store_positions(const std::vector<Triple>& positions) {
    Aabb bounds;
    for (const Triple& position : positions) bounds.include(widened(position));
    const int accessor = store(positions, TINYGLTF_TYPE_VEC3, TINYGLTF_TARGET_ARRAY_BUFFER);
    model_.accessors[accessor].minValues = {bounds.low.x, bounds.low.y, bounds.low.z};
    model_.accessors[accessor].maxValues = {bounds.high.x, bounds.high.y, bounds.high.z};
    return accessor;
  }

  int store_times(const std::vector<float>& times) {
    const int accessor = store(times, TINYGLTF_TYPE_SCALAR);
    model_.accessors[accessor].minValues = {times.front()};
    model_.accessors[accessor].maxValues = {times.back()};
    return accessor;
  }

  tinygltf::Primitive store_primitive(const VertexAttributes& vertices,
                                      const std::vector<IndexTriangle>& triangles) {
    tinygltf::Primitive primitive;
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.attributes = store_attributes(vertices);
    primitive.indices =
        store(triangles, TINYGLTF_TYPE_SCALAR, TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
    return primitive;
  }

  int mesh_of(std::uint32_t kind) {
    if (const auto known = meshes_.find(kind); known != meshes_.end()) return known->second;
    const std::uint32_t shape = header_.kinds[kind].shape;
    const auto [found, fresh] = primitives_.try_emplace(shape);
    if (fresh) {
      const picture::ShadedMesh mesh = picture::shaded(header_.shapes[shape].mesh);
      found->second = store_primitive(attributes_of(mesh), mesh.triangles);
    }
    return meshes_[kind] = add_mesh(kind, found->second);
  }

  int morphing_mesh(std::uint32_t kind, const Morphs& morphs) {
    tinygltf::Primitive primitive = store_primitive(morphs.frames[0], morphs.first.triangles);
    for (std::size_t frame = 1; frame < morphs.frames.size(); ++frame) {
      primitive.targets.push_back(store_attributes(morphs.change_by(frame)));
    }
    return add_mesh(kind, primitive);
  }

  /// Each mesh has a material of its own, under the same number.
  int add_mesh(std::uint32_t number, const tinygltf::Primitive& primitive) {
    const auto index = static_cast<int>(model_.meshes.size());
    const RecordedKind& kind = header_.kinds[number];
    tinygltf::Material& material = model_.materials.emplace_back();
    material.name = valid_utf8(kind.name);
    material.doubleSided = !header_.shapes[kind.shape].solid;
    material.emissiveFactor = {0, 0, 0};
    const Vec3 colour =
        primitive.attributes.contains("COLOR_0") ? Vec3{1, 1, 1} : linear_light(colours_[number]);
    material.pbrMetallicRoughness.baseColorFactor = {colour.x, colour.y, colour.z, 1};
    material.pbrMetallicRoughness.metallicFactor = 0;
    material.pbrMetallicRoughness.roughnessFactor = 0.6;
    tinygltf::Mesh& mesh = model_.meshes.emplace_back();
    mesh.name = material.name;
    mesh.weights.resize(primitive.targets.size());  // Optional, but VTK 9.1 crashes without them.
    mesh.primitives.emplace_back(primitive).material = index;
    return index;
  }

  void animate_last_node(const char* path, int times, int values, const char* interpolation) {
    tinygltf::AnimationChannel& channel = animation_.channels.emplace_back();
    channel.sampler = static_cast<int>(animation_.samplers.size());
    channel.target_node = static_cast<int>(model_.nodes.size()) - 1;
    channel.target_path = path;
    tinygltf::AnimationSampler& sampler = animation_.samplers.emplace_back();
    sampler.input = times;
    sampler.output = values;
    sampler.interpolation = interpolation;
  }

  int times_of(const Track& track) {
    const auto [found, fresh] = spans_.try_emplace({track.first_frame, track.positions.size()});
    const auto first = times_.begin() + track.first_frame;
    if (fresh) found->second = store_times({first, first + track.positions.size()});
    return found->second;
  }

  template <class Value>
  void animate_if_it_changes(const char* path, const Track& track, const std::vector<Value>& values,
                             int type) {
    if (std::equal(values.begin() + 1, values.end(), values.begin())) return;
    const int times = times_of(track);
    animate_last_node(path, times, store(values, type), "LINEAR");
  }

  /// At each frame, that frame's target has all the weight.
  void animate_morphs(const Track& track) {
    const std::size_t targets = track.positions.size() - 1;
    std::vector<float> weights((targets + 1) * targets);
    for (std::size_t target = 0; target < targets; ++target)
      weights[(target + 1) * targets + target] = 1;
    const int times = times_of(track);
    animate_last_node("weights", times, store(weights, TINYGLTF_TYPE_SCALAR), "LINEAR");
  }

  /// glTF cannot hide a node, so one that is not there has no size.
  void animate_presence(const Track& track) {
    std::vector<float> times;
    std::vector<Triple> sizes;
    const auto key = [&](std::size_t frame, float size) {
      times.push_back(times_[frame]);
      sizes.push_back({size, size, size});
    };
    const std::size_t end = track.first_frame + track.positions.size();
    if (track.first_frame > 0) key(0, 0);
    key(track.first_frame, track.scale);
    if (end < times_.size()) key(end, 0);
    const int input = store_times(times);
    animate_last_node("scale", input, store(sizes, TINYGLTF_TYPE_VEC3), "STEP");
  }

  const RecordingHeader& header_;
  std::vector<picture::Colour> colours_ = picture::kind_colours(header_).colours;
  std::vector<float> times_;
  tinygltf::Model model_;
  tinygltf::Animation animation_;
  std::map<std::uint32_t, tinygltf::Primitive> primitives_;   ///< By shape.
  std::map<std::uint32_t, int> meshes_;                       ///< By kind.
  std::map<std::pair<std::size_t, std::size_t>, int> spans_;  ///< By first frame and length.
};

}  // namespace

std::string export_gltf(const ExportJob& job) {
  StagedFile staged(job.file);
  std::map<std::uint32_t, Track> tracks = read_tracks(job);
  Builder builder(job);
  for (auto& [id, track] : tracks) {
    builder.add(track);
    track = {};
  }
  staged.write(builder.finish());
  return job.publish(
      staged, fmt::format("{} in {}", counted(tracks.size(), "body", "bodies"), job.frames_text()));
}

}  // namespace stiction
