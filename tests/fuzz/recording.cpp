// Recordings and their checkpoints, saved states, and the viewer's requests.
//
// Random bytes would get no further than SQLite and the checksums. So an input is a recording to
// start from, a use to put it to, a request that ends in a line break, and then edits. Most edits
// keep the checksums right.
#include <unistd.h>

#include <array>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <limits>

#include "harness.hpp"
#include "io/recording/database.hpp"
#include "io/recording/format.hpp"
#include "stiction/arrays.hpp"
#include "stiction/recording.hpp"
#include "stiction/run.hpp"
#include "stiction/scene_source.hpp"
#include "stiction/viewer.hpp"

namespace stiction::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view common = R"(
duration: 0.02
frame_rate: 100
record_contacts: true
materials: {jelly: {young: 1e5}, rough: {friction: 0.9}}
bodies:
  - {name: ground, type: fixed, shape: {plane: {}}, material: rough}
)";
constexpr std::string_view rigid = R"(
  - {name: a, shape: {box: {size: [1, 1, 1]}}, position: [3, 0, 0.5], material: rough}
  - {name: b, shape: {sphere: {radius: 0.1}}, position: [0, 3, 0.1], copies: {emitter: {rate: 100}}}
joints: [{type: slider, bodies: [a, world], axis: [0, 0, 1], motor: {velocity: -1, max_force: 1}}]
pairs: [{materials: [rough, rough], rolling_friction: 0.01}]
sinks: [{min: [9, 9, 9], max: [10, 10, 10]}]
)";
constexpr std::string_view soft = R"(
  - {name: s, type: soft, shape: {box: {size: [1, 1, 1]}}, resolution: 1, position: [0, 0, 0.5], material: jelly}
  - {name: c, type: cloth, shape: {grid: {size: [1, 1], cells: [1, 1]}}, thickness: 0.01, position: [0, 0, 2],
     material: jelly, pins: [{vertices: [0]}]}
)";

struct Original {
  Scene scene;
  fs::path file;
  std::string state;
};

struct Originals {
  fs::path folder = fs::temp_directory_path() / fmt::format("stiction-fuzz-{}", getpid());
  std::vector<Original> all;

  Originals() {
    fs::create_directory(folder);
    add("auto", std::string(rigid));
    add("quasi_newton", std::string(soft) + "solver: {integrator: bdf2}");
    add("augmented_lagrangian", std::string(soft).append(rigid));
    add("conjugate_residual", std::string(soft).append(rigid));
  }
  ~Originals() { fs::remove_all(folder); }

  void add(const std::string& method, const std::string& rest) {
    SceneSource source{.text = std::string(common) + rest};
    const Scene scene = parse_scene(source, {"solver.method=" + method});
    run(scene, {.recording = folder / method, .simulation = {.threads = 1}});
    Simulation simulation(scene, {.threads = 1});
    simulation.step();
    all.push_back({scene, folder / method, simulation.save_state().to_bytes()});
  }
};

struct Edit {
  std::uint8_t kind, column;
  std::uint16_t row;
  std::uint32_t place;
  std::int64_t value;

  /// Random bits are seldom a small or a special number.
  [[nodiscard]] double real() const {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    constexpr std::array special{0.0, -1.0, 1e-320, 1e30, 1e308, -1e308, infinity, -infinity};
    return value % 2 == 0 ? std::bit_cast<double>(value) : special.at((value >> 1) & 7);
  }

  void apply(std::string& bytes) const {
    if (kind % 8 == 0) return bytes.resize(place % (2 * bytes.size() + 64));
    const std::size_t width = kind % 8 == 1 ? 1 : kind % 8 < 5 ? 4 : 8;
    const std::int64_t bits = kind % 8 > 5 ? std::bit_cast<std::int64_t>(real()) : value;
    if (bytes.size() >= width)
      std::memcpy(&bytes[place % (bytes.size() / width) * width], &bits, width);
  }
};

std::vector<std::string> first_column(sql::Database& database, const std::string& query) {
  std::vector<std::string> values;
  for (sql::Statement row(database, query.c_str()); row.next();) values.push_back(row.text(0));
  return values;
}

void edit_array(sql::Database& database, const Edit& edit) {
  const std::vector<std::string> rows = first_column(database, "SELECT rowid FROM arrays");
  const std::string where = " WHERE rowid = " + rows.at(edit.row % rows.size());
  std::string bytes = first_column(database, "SELECT data FROM arrays" + where).at(0);
  edit.apply(bytes);
  const auto blob = std::as_bytes(std::span(bytes));
  sql::Statement(database, ("UPDATE arrays SET data = ?, crc = ?" + where).c_str())
      .with(blob, recording_format::checksum(blob))
      .next();
}

void edit_cell(sql::Database& database, const Edit& edit) {
  const auto tables = first_column(database, "SELECT name FROM sqlite_master WHERE type = 'table'");
  const std::string& table = tables.at(edit.place % tables.size());
  const auto columns =
      first_column(database, "SELECT name FROM pragma_table_info('" + table + "')");
  const std::string key = table == "run" ? "key" : "rowid";
  const auto rows = first_column(database, fmt::format("SELECT quote({}) FROM {}", key, table));
  if (rows.size() < 2) return;
  const std::string where = fmt::format(" WHERE {} = {}", key, rows.at(edit.row % rows.size()));
  if (edit.kind % 4 == 0) return database.execute(("DELETE FROM " + table + where).c_str());
  const std::string& column = columns.at(edit.column % columns.size());
  sql::Statement update(database,
                        fmt::format("UPDATE {} SET {} = ?{}", table, column, where).c_str());
  (edit.kind % 4 == 1 ? update.with(edit.real()) : update.with(edit.value)).next();
}

void edit_file(const fs::path& file, const std::vector<Edit>& edits) {
  accepts([&] {
    sql::Database database(file, "edited", sql::Access::write);
    database.execute("PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF");
    for (const Edit& edit : edits) {
      if (edit.kind < 240) edit.kind < 160 ? edit_array(database, edit) : edit_cell(database, edit);
    }
  });
  for (const Edit& edit : edits) {
    if (edit.kind < 240) continue;
    const std::size_t place = edit.place % (fs::file_size(file) + 1);
    if (edit.kind == 240) fs::resize_file(file, place);
    std::fstream(file).seekp(place).put(static_cast<char>(edit.value));
  }
}

void read_everything(const Recording& recording) {
  accepts([&] { return recording.summary(); });
  accepts([&] { return recording.times(); });
  accepts([&] { return recording.reports(); });
  accepts([&] { return recording.energies(); });
  for (const std::int64_t frame : {0, -1}) {
    accepts([&] { return recording.bodies(frame); });
    accepts([&] { return recording.joints(frame); });
    accepts([&] { return recording.sinks(frame); });
    accepts([&] { return recording.contacts(frame); });
    accepts([&] { return recording.vertices(frame, "s"); });
  }
}

void export_one(const fs::path& file, std::size_t choice) {
  constexpr std::array extensions{".obj", ".html", ".png", ".svg", ".pvd", ".glb", ".pc2", ".usda"};
  ExportOptions options;
  const bool table = choice >= extensions.size();
  const std::string extension = table ? ".csv" : extensions.at(choice);
  if (table) options.table = static_cast<Table>(choice - extensions.size());
  if (extension == ".png") options.picture = {.width = 64, .height = 64};
  Recording(file).export_to(fs::path(file).replace_extension(extension), options);
}

/// A state is a header, then fields, then a checksum. A field is a name, the size of an item and
/// the items, of which the first and last follow their length.
std::string edited_state(std::string_view state, const std::vector<Edit>& edits) {
  constexpr std::size_t header = 31;
  constexpr std::size_t word = sizeof(std::uint64_t);
  const auto text_of = [](std::uint64_t value) {
    return std::string(reinterpret_cast<const char*>(&value), word);
  };
  const auto length_at = [&](std::size_t place) {
    std::uint64_t value = 0;
    std::memcpy(&value, &state[place], word);
    return value;
  };
  std::vector<std::array<std::string, 2>> fields;
  for (std::size_t place = header; place + word < state.size();) {
    const std::size_t items = place + 3 * word + length_at(place);
    fields.push_back({std::string(state.substr(place, items - word - place)),
                      std::string(state.substr(items, length_at(items - word)))});
    place = items + fields.back()[1].size();
  }
  for (const Edit& edit : edits) {
    if (edit.kind < 240) edit.apply(fields[edit.row % fields.size()][1]);
  }
  std::string bytes(state.substr(0, header));
  for (const auto& [title, items] : fields) bytes += title + text_of(items.size()) + items;
  for (const Edit& edit : edits) {
    if (edit.kind >= 240) edit.apply(bytes);
  }
  return bytes + text_of(recording_format::checksum(bytes));
}

void restore(const Original& original, const std::vector<Edit>& edits) {
  const bool restored = accepts([&] {
    const State state = State::from_bytes(edited_state(original.state, edits));
    Simulation simulation(original.scene, {.threads = 1});
    simulation.restore_state(state);
    static_cast<void>(body_arrays(simulation));
    static_cast<void>(contact_arrays(simulation));
    simulation.step();
  });
  require(restored || !edits.empty(), "a state that is whole is restored");
}

}  // namespace

void take(std::string_view bytes) {
  static const Originals originals;
  const std::size_t line_end = bytes.find('\n', 2);
  if (line_end == std::string_view::npos) return;
  const Original& original =
      originals.all[static_cast<std::uint8_t>(bytes[0]) % originals.all.size()];
  const std::size_t use = static_cast<std::uint8_t>(bytes[1]) % 32;
  std::vector<Edit> edits(std::min<std::size_t>((bytes.size() - line_end - 1) / sizeof(Edit), 4));
  if (!edits.empty()) std::memcpy(edits.data(), &bytes[line_end + 1], edits.size() * sizeof(Edit));
  if (use == 0 || use > 28) return restore(original, edits);

  const fs::path file = originals.folder / "edited.stiction";
  fs::copy_file(original.file, file, fs::copy_options::overwrite_existing);
  edit_file(file, edits);
  accepts([&] {
    if (use == 1) return static_cast<void>(resume(file, {.duration = 0.03, .threads = 1}));
    if (use == 2) return static_cast<void>(Recording(file).verify());
    if (use < 20) return export_one(file, use - 3);
    if (use < 22) return read_everything(Recording(file));
    if (use < 24) return read_everything(Recording::salvage(file, [](const std::string&) {}));
    static_cast<void>(Viewer(file).get(bytes.substr(2, line_end - 2)));
  });
}

}  // namespace stiction::fuzz
