// Scenes with their overrides, lists of copies and series.
#include <algorithm>
#include <sstream>

#include "harness.hpp"
#include "io/scene/archive.hpp"
#include "io/scene/copy_list.hpp"
#include "io/scene/series_file.hpp"
#include "io/text/text.hpp"
#include "model/build.hpp"
#include "stiction/scene_source.hpp"

namespace stiction::fuzz {
namespace {

/// A few bytes may rightly ask for millions of bodies or elements. Far more must be refused.
bool is_slow_to_build(const Body& body) {
  const auto many = [](double count) { return count > 100 && count < 1e9; };
  if (const auto* grid = std::get_if<shapes::Grid>(&body.shape)) {
    if (many(1.0 * grid->cells[0] * grid->cells[1])) return true;
  }
  if (body.type == BodyType::soft && (!body.resolution || *body.resolution > 3)) return true;
  if (!body.copies) return false;
  if (const auto* lattice = std::get_if<Lattice>(&*body.copies)) {
    return many(1.0 * lattice->counts[0] * lattice->counts[1] * lattice->counts[2]);
  }
  const auto* fill = std::get_if<Fill>(&*body.copies);
  return fill != nullptr && many(fill->count.value_or(1000));
}

void take_scene(const Bundle& bundle) {
  SceneSource source{.text = decode_text(bundle.read(bundle.first), "scene"),
                     .files = bundle.files};
  std::vector<std::string> overrides;
  std::istringstream lines(source.files["overrides"]);
  for (std::string line; std::getline(lines, line);) overrides.push_back(line);
  const Scene scene = parse_scene(source, overrides);
  if (std::any_of(scene.bodies.begin(), scene.bodies.end(), is_slow_to_build)) return;
  static_cast<void>(build_world(scene));
  const SceneArchive archive = archive_scene(scene);
  std::string again;
  accepts([&] { again = archive_scene(restore_scene(archive)).text; });
  require(again == archive.text, "a valid scene comes back from its archive");
}

void take_table(const std::string& bytes) {
  CopyList list;
  if (accepts([&] { list = read_copy_list(bytes, "table"); })) {
    const CopyList again = read_copy_list(write_copy_list(list), "again");
    require(again.positions == list.positions && again.radii == list.radii, "copies come back");
  }
  for (const SeriesOf quantity : {SeriesOf::lengths, SeriesOf::accelerations}) {
    const std::string east = quantity == SeriesOf::lengths ? "" : "east";
    accepts([&] { static_cast<void>(read_series_file(bytes, "table", {east}, quantity)); });
  }
}

}  // namespace

void take(std::string_view bytes) {
  const Bundle bundle(bytes);
  accepts([&] {
    bundle.first.ends_with(".csv") ? take_table(bundle.read(bundle.first)) : take_scene(bundle);
  });
}

}  // namespace stiction::fuzz
