// Runs the continuous collision queries of Wang et al. through the whole collider, and fails if it
// misses a hit.
//   ccd_queries FOLDER
// FOLDER is a copy of github.com/Continuous-Collision-Detection/Sample-Queries. Each line of its
// files is a point as three fractions, and whether the query hits. Eight lines make a query.
#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "base/errors.hpp"
#include "collision/features/feature_collider.hpp"
#include "collision/features/proximity.hpp"

namespace stiction {
namespace {

struct Query {
  bool edges = false;
  std::array<Vec3, 8> points;  ///< Four at the start, and the same four at the end.
  bool hits = false;
};

void read_queries(const std::filesystem::path& file, std::vector<Query>& queries) {
  std::ifstream input(file);
  std::size_t row = 0;
  for (std::string line; std::getline(input, line); ++row) {
    std::replace(line.begin(), line.end(), ',', ' ');
    std::istringstream words(line);
    std::array<double, 7> n{};
    for (double& number : n) words >> number;
    if (!words) refuse("{}:{}: expected seven integers.", file.string(), row + 1);
    if (row % 8 == 0) queries.push_back({file.parent_path().filename() == "edge-edge"});
    queries.back().points[row % 8] = {n[0] / n[1], n[2] / n[3], n[4] / n[5]};
    queries.back().hits = n[6] != 0;
  }
  if (row % 8 != 0) refuse("{}: the last query is cut short.", file.string());
}

/// The features' distance at the time that they block, if they do.
std::optional<double> blocking_distance(const Query& query, double offset) {
  FeatureSurface surface{.vertices = std::vector<SurfaceVertex>(4, {.offset = offset})};
  if (query.edges) {
    surface.edges = {{0, 1}, {2, 3}};
  } else {
    surface.points = {0};
    surface.triangles = {{1, 2, 3}};
  }
  Executor host;
  FeatureCollider collider(host);
  collider.set_surface(surface);
  Buffer<Vec3> points(host);
  points.upload(query.points);
  const FeatureSweep sweep = collider.sweep(points.view().part(0, 4), points.view().part(4, 4));
  if (sweep.free_fraction == 1) return std::nullopt;
  std::array<Vec3, 4> then;
  for (std::size_t i = 0; i < 4; ++i) {
    then[i] = query.points[i] + (query.points[i + 4] - query.points[i]) * sweep.hits[0].time;
  }
  return proximity(sweep.hits[0].pair.kind(), then).distance;
}

bool check(const std::filesystem::path& folder) {
  std::vector<Query> queries;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.path().extension() == ".csv") read_queries(entry.path(), queries);
  }
  const auto hits =
      std::count_if(queries.begin(), queries.end(), [](const Query& query) { return query.hits; });
  fmt::print("{} queries, of which {} hit\n", queries.size(), hits);
  bool passed = hits > 0;
  for (const double offset : {1e-3, 1e-6, 1e-9}) {
    int found = 0;
    int false_alarms = 0;
    int near_misses = 0;
    for (const Query& query : queries) {
      const std::optional<double> distance = blocking_distance(query, offset);
      if (distance) ++(query.hits ? found : false_alarms);
      if (distance && !query.hits && *distance < offset) ++near_misses;
    }
    fmt::print("offset {:g}: {} hits found, {} false alarms, of which {} come within the offset\n",
               offset, found, false_alarms, near_misses);
    passed = passed && found == hits;
  }
  return passed;
}

}  // namespace
}  // namespace stiction

int main(int argc, char** argv) {
  try {
    if (argc != 2) stiction::refuse("usage: ccd_queries FOLDER");
    return stiction::check(argv[1]) ? 0 : 1;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 2;
  }
}
