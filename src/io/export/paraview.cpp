// A collection (.pvd) of VTK's XML unstructured grids (.vtu), with their arrays appended raw.
#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <numeric>
#include <span>
#include <system_error>

#include "base/errors.hpp"
#include "io/export/exporters.hpp"
#include "io/export/text.hpp"
#include "io/recording/deformed.hpp"
#include "io/wording.hpp"
#include "model/soft_body.hpp"

namespace stiction {
namespace {

namespace fs = std::filesystem;

constexpr std::uint8_t vtk_vertex = 1;
constexpr std::uint8_t vtk_triangle = 5;
constexpr std::uint8_t vtk_tetrahedron = 10;

/// A grid's XML, and the block of bytes that it points into.
class Grid {
 public:
  Grid(const RecordingHeader& header, const RecordedFrame& frame) {
    tag(R"(<VTKFile type="UnstructuredGrid" version="1.0" byte_order="LittleEndian" )"
        R"(header_type="UInt64">)"
        "\n<UnstructuredGrid>\n<FieldData>");
    std::string names;
    for (const RecordedKind& kind : header.kinds) (names += valid_utf8(kind.name)) += '\0';
    append(R"(DataArray type="Float64" Name="TimeValue" NumberOfTuples="1")",
           std::span(&frame.time, 1));
    append(fmt::format(R"(Array type="String" Name="entry_names" NumberOfTuples="{}")",
                       header.kinds.size()),
           std::span<const char>(names));
    tag("</FieldData>");
  }

  void tag(std::string_view text) { (xml_ += text) += '\n'; }

  template <class Item>
  void array(const char* name, const char* type, int components, const std::vector<Item>& items) {
    append(fmt::format(R"(DataArray type="{}" Name="{}" NumberOfComponents="{}")", type, name,
                       components),
           std::span(items));
  }

  /// Every cell has the same type and the same number of corners.
  void geometry(const std::vector<Vec3>& points, const std::vector<std::int64_t>& corners,
                std::uint8_t cell_type, std::int64_t corners_in_a_cell) {
    std::vector<std::int64_t> ends(corners.size() / corners_in_a_cell);
    std::generate(ends.begin(), ends.end(),
                  [&, end = std::int64_t{0}]() mutable { return end += corners_in_a_cell; });
    tag(fmt::format("<Piece NumberOfPoints=\"{}\" NumberOfCells=\"{}\">\n<Points>", points.size(),
                    ends.size()));
    array("position", "Float64", 3, points);
    tag("</Points>\n<Cells>");
    array("connectivity", "Int64", 1, corners);
    array("offsets", "Int64", 1, ends);
    array("types", "UInt8", 1, std::vector<std::uint8_t>(ends.size(), cell_type));
    tag("</Cells>");
  }

  void write_to(StagedFile& file) const {
    file.write(xml_);
    file.write("</Piece>\n</UnstructuredGrid>\n<AppendedData encoding=\"raw\">\n_");
    file.write(bytes_);
    file.write("\n</AppendedData>\n</VTKFile>\n");
    file.close();
  }

 private:
  template <class Item>
  void append(std::string_view opening, std::span<const Item> items) {
    tag(fmt::format(R"(<{} format="appended" offset="{}"/>)", opening, bytes_.size()));
    const std::uint64_t size = items.size_bytes();
    bytes_.append(reinterpret_cast<const char*>(&size), sizeof size);
    bytes_.append(reinterpret_cast<const char*>(items.data()), size);
  }

  std::string xml_ = "<?xml version=\"1.0\"?>\n";
  std::string bytes_;
};

/// value(body) for each of the bodies.
template <class Value>
auto gathered(const std::vector<std::uint32_t>& bodies, const Value& value) {
  std::vector<decltype(value(0U))> values(bodies.size());
  std::transform(bodies.begin(), bodies.end(), values.begin(), value);
  return values;
}

void add_body_arrays(Grid& grid, const RecordedFrame& frame,
                     const std::vector<std::uint32_t>& bodies) {
  grid.array("id", "UInt32", 1, gathered(bodies, [&](auto at) { return frame.bodies[at].id; }));
  grid.array("entry", "UInt32", 1,
             gathered(bodies, [&](auto at) { return frame.bodies[at].kind; }));
  grid.array("contact_force", "Float32", 3,
             gathered(bodies, [&](auto at) { return narrowed(frame.contact_forces[at]); }));
}

bool is_grain(const RecordingHeader& header, const RecordedKind& kind) {
  return kind.copied && header.shapes[kind.shape].radius > 0;
}

bool is_surface(const RecordingHeader& header, const RecordedKind& kind) {
  return !is_grain(header, kind) && !deforms(kind.type) &&
         !header.shapes[kind.shape].mesh.triangles.empty();
}

std::vector<std::int64_t> counting(std::size_t count) {
  std::vector<std::int64_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

void fill_grains(Grid& grid, const RecordingHeader& header, const RecordedFrame& frame) {
  std::vector<std::uint32_t> grains;
  for (std::uint32_t body = 0; body < frame.body_count; ++body) {
    if (is_grain(header, header.kinds[frame.bodies[body].kind])) grains.push_back(body);
  }
  grid.geometry(gathered(grains, [&](auto at) { return frame.positions[at]; }),
                counting(grains.size()), vtk_vertex, 1);
  grid.tag(R"(<PointData Scalars="radius" Vectors="velocity">)");
  grid.array("radius", "Float64", 1, gathered(grains, [&](auto at) {
               return shape_of(header, frame.bodies[at]).radius * frame.scale(at);
             }));
  grid.array("velocity", "Float32", 3,
             gathered(grains, [&](auto at) { return narrowed(frame.velocities[at]); }));
  grid.array("angular_velocity", "Float32", 3,
             gathered(grains, [&](auto at) { return narrowed(frame.angular_velocities[at]); }));
  add_body_arrays(grid, frame, grains);
  grid.tag("</PointData>");
}

void fill_surfaces(Grid& grid, const RecordingHeader& header, const RecordedFrame& frame) {
  std::vector<Vec3> points;
  std::vector<std::array<float, 3>> velocities;
  std::vector<std::int64_t> corners;
  std::vector<std::uint32_t> owners;
  for (std::uint32_t body = 0; body < frame.body_count; ++body) {
    if (!is_surface(header, header.kinds[frame.bodies[body].kind])) continue;
    const TriangleMesh& mesh = shape_of(header, frame.bodies[body]).mesh;
    for (const auto& triangle : mesh.triangles) {
      for (const std::uint32_t corner : triangle) corners.push_back(points.size() + corner);
    }
    owners.insert(owners.end(), mesh.triangles.size(), body);
    const Twist twist{frame.velocities[body], frame.angular_velocities[body]};
    for (const Vec3& vertex : mesh.vertices) {
      points.push_back(frame.place(body, vertex));
      velocities.push_back(narrowed(twist.at(points.back() - frame.positions[body])));
    }
  }
  grid.geometry(points, corners, vtk_triangle, 3);
  grid.tag(R"(<PointData Vectors="velocity">)");
  grid.array("velocity", "Float32", 3, velocities);
  grid.tag("</PointData>\n<CellData>");
  add_body_arrays(grid, frame, owners);
  grid.tag("</CellData>");
}

/// The elements of the soft solids, or of the cloth.
template <BodyType type>
void fill_deformed(Grid& grid, const RecordingHeader& header, const RecordedFrame& frame) {
  constexpr bool solid = type == BodyType::soft;
  DeformedBody all;
  std::vector<std::int64_t> corners;
  std::vector<std::uint32_t> owners;
  std::vector<float> stresses;
  std::vector<float> strains;
  for (const DeformedBody& one : frame.deformed) {
    const RecordedShape& shape = shape_of(header, frame.bodies[one.body]);
    if (shape.tetrahedra.empty() == solid) continue;
    const auto add_cells = [&](const auto& cells) {
      for (const auto& cell : cells) {
        for (const std::uint32_t corner : cell) corners.push_back(all.positions.size() + corner);
      }
    };
    solid ? add_cells(shape.tetrahedra) : add_cells(shape.mesh.triangles);
    all.positions.insert(all.positions.end(), one.positions.begin(), one.positions.end());
    all.velocities.insert(all.velocities.end(), one.velocities.begin(), one.velocities.end());
    for (const RecordedMeasures& measures : one.measures) {
      owners.push_back(one.body);
      stresses.push_back(measures.stress);
      strains.push_back(measures.strain);
    }
  }
  grid.geometry(all.positions, corners, solid ? vtk_tetrahedron : vtk_triangle, solid ? 4 : 3);
  grid.tag(R"(<PointData Vectors="velocity">)");
  grid.array("velocity", "Float32", 3, all.velocities);
  grid.tag("</PointData>\n<CellData Scalars=\"stress\">");
  grid.array("stress", "Float32", 1, stresses);
  grid.array("strain", "Float32", 1, strains);
  add_body_arrays(grid, frame, owners);
  grid.tag("</CellData>");
}

void fill_contacts(Grid& grid, const RecordingHeader& /*header*/, const RecordedFrame& frame) {
  std::vector<std::uint32_t> all(frame.contacts.size());
  std::iota(all.begin(), all.end(), 0);
  grid.geometry(gathered(all, [&](auto at) { return frame.contact_point(at); }),
                counting(all.size()), vtk_vertex, 1);
  const auto add = [&](const char* name, int components, auto member) {
    grid.array(name, "Float32", components,
               gathered(all, [&](auto at) { return frame.contacts[at].*member; }));
  };
  grid.tag(R"(<PointData Scalars="normal_force" Vectors="normal">)");
  add("normal", 3, &RecordedContact::normal);
  add("normal_force", 1, &RecordedContact::normal_force);
  add("friction_force", 3, &RecordedContact::friction_force);
  add("slip_speed", 1, &RecordedContact::slip_speed);
  grid.tag("</PointData>");
}

struct Block {
  const char* name;
  void (*fill)(Grid&, const RecordingHeader&, const RecordedFrame&);
};

std::vector<Block> blocks_of(const RecordingHeader& header) {
  const auto any = [&](const auto& test) {
    return std::any_of(header.kinds.begin(), header.kinds.end(),
                       [&](const RecordedKind& kind) { return test(header, kind); });
  };
  std::vector<Block> blocks;
  const auto has = [&](BodyType type) {
    return any(
        [type](const auto& /*header*/, const RecordedKind& kind) { return kind.type == type; });
  };
  if (any(is_surface) || !(any(is_grain) || has_deforming_body(header)))
    blocks.push_back({"surfaces", fill_surfaces});
  if (any(is_grain)) blocks.push_back({"grains", fill_grains});
  if (has(BodyType::soft)) blocks.push_back({"solids", fill_deformed<BodyType::soft>});
  if (has(BodyType::cloth)) blocks.push_back({"cloth", fill_deformed<BodyType::cloth>});
  if (header.has_contacts) blocks.push_back({"contacts", fill_contacts});
  return blocks;
}

/// Makes a folder, and takes it away again if nothing is left in it.
class Folder {
 public:
  explicit Folder(fs::path path) : path_(std::move(path)) {
    std::error_code error;
    made_ = fs::create_directory(path_, error);
    if (error) refuse("{}: cannot make this folder: {}.", path_.string(), error.message());
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code not_empty;
    if (made_) fs::remove(path_, not_empty);
  }

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  bool made_ = false;
};

}  // namespace

std::string export_paraview(const ExportJob& job) {
  StagedFile index(job.file);
  const std::string folder_name = valid_utf8(printable(job.file.stem().string())) + "_vtu";
  const Folder folder(job.file.parent_path() / folder_name);
  const std::vector<Block> blocks = blocks_of(job.header());
  std::deque<StagedFile> grids;
  std::uint64_t size = 0;
  index.write(
      "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n");
  for (std::size_t at = 0; at < job.frames.size(); ++at) {
    const RecordedFrame frame = job.read(at, {.motion = true, .contacts = true});
    for (std::size_t part = 0; part < blocks.size(); ++part) {
      const std::string name = fmt::format("{}_{:05}.vtu", blocks[part].name, frame.index);
      Grid grid(job.header(), frame);
      blocks[part].fill(grid, job.header(), frame);
      grid.write_to(grids.emplace_back(job.spared(folder.path() / name)));
      size += grids.back().size();
      index.write(fmt::format("<DataSet timestep=\"{}\" part=\"{}\" name=\"{}\" file=\"{}/{}\"/>\n",
                              frame.time, part, blocks[part].name, xml_text(folder_name), name));
    }
  }
  index.write("</Collection>\n</VTKFile>\n");
  for (StagedFile& grid : grids) grid.publish();
  return job.publish(
      index, fmt::format("{}, as {} ({}) in {}", job.frames_text(), counted(grids.size(), "file"),
                         file_size_text(size), folder.path().string()));
}

}  // namespace stiction
