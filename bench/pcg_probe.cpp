// Measures the product of a block matrix far larger than the cache, and STREAM's triad on as many
// bytes, in turn on one thread. It prints the bytes and the seconds of each.
//   pcg_probe ordered|shuffled ROUNDS
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <exception>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "exec/parallel.hpp"
#include "mesh_product.hpp"

namespace stiction {
namespace {

TetMesh renumbered_at_random(TetMesh mesh) {
  std::vector<std::uint32_t> nodes(mesh.vertices.size());
  std::iota(nodes.begin(), nodes.end(), 0U);
  std::shuffle(nodes.begin(), nodes.end(), std::mt19937(1));
  for (IndexTetrahedron& corners : mesh.tetrahedra) {
    for (std::uint32_t& corner : corners) corner = nodes[corner];
  }
  return mesh;
}

/// CPU time: the best of several runs, as STREAM takes it.
template <class Work>
double seconds_of(const Work& work) {
  double best = INFINITY;
  for (int run = 0; run < 10; ++run) {
    const std::clock_t start = std::clock();
    work();
    best = std::min(best, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return best;
}

void measure(bool shuffled, int rounds) {
  MeshProduct cube(shuffled ? renumbered_at_random(large_cube()) : large_cube());
  Executor& executor = cube.executor;
  const std::size_t bytes = cube.bytes();
  const std::size_t length = bytes / (3 * sizeof(Vec3));
  Buffer<Vec3> a(executor);
  Buffer<Vec3> b(executor);
  Buffer<Vec3> c(executor);
  for (Buffer<Vec3>* array : {&a, &b, &c}) array->upload(std::vector<Vec3>(length, {1, 2, 3}));
  for (int round = 0; round < rounds; ++round) {
    const double product = seconds_of([&] { cube.matrix.multiply(b, a); });
    const double triad = seconds_of([&] {
      linalg::vector_kernels().combine(b.view().data(), 3, c.view().data(), a.view().data(),
                                       length);
    });
    fmt::print("{} {} {} {}\n", bytes, product, 3 * length * sizeof(Vec3), triad);
  }
}

}  // namespace
}  // namespace stiction

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() != 2 || (words[0] != "ordered" && words[0] != "shuffled")) {
    fmt::print(stderr, "usage: pcg_probe ordered|shuffled ROUNDS\n");
    return 2;
  }
  stiction::Threads(1).run([&] { stiction::measure(words[0] == "shuffled", std::stoi(words[1])); });
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
