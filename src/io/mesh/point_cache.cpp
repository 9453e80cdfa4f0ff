#include "io/mesh/point_cache.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <optional>

#include "base/errors.hpp"
#include "io/mesh/formats.hpp"
#include "io/mesh/read_mesh.hpp"
#include "io/text/read_file.hpp"
#include "io/text/text.hpp"
#include "math/single.hpp"

namespace stiction {
namespace {

using ReadFile = std::function<std::string(const std::string&)>;

constexpr std::string_view signature{"POINTCACHE2\0", 12};
constexpr std::string_view decimal_digits = "0123456789";
constexpr std::size_t cache_header_size = 32;
constexpr std::size_t point_size = 12;

template <class Value>
void append_little_endian(std::string& bytes, Value value) {
  auto copy = std::bit_cast<std::array<char, sizeof value>>(value);
  if (std::endian::native != std::endian::little) std::reverse(copy.begin(), copy.end());
  bytes.append(copy.data(), copy.size());
}

PointCache read_pc2(std::string_view bytes, const std::string& name) {
  if (bytes.size() < cache_header_size || !bytes.starts_with(signature) ||
      load_binary<std::int32_t>(&bytes[12]) != 1) {
    refuse("{}: this is no PC2 file of version 1, which starts with \"POINTCACHE2\".", name);
  }
  const std::size_t points = load_binary<std::uint32_t>(&bytes[16]);
  const std::size_t samples = load_binary<std::uint32_t>(&bytes[28]);
  PointCache cache{.frames_per_sample = load_binary<float>(&bytes[24])};
  bytes.remove_prefix(cache_header_size);
  if (points == 0 || samples == 0 || !(cache.frames_per_sample > 0)) {
    refuse("{}: the cache has {} samples of {} points, {} frames apart. Export it again.", name,
           samples, points, cache.frames_per_sample);
  }
  if (const std::size_t whole = bytes.size() / point_size / points; whole < samples) {
    refuse("{}: the file is cut off after {} of its {} samples. Export it again.", name, whole,
           samples);
  }
  for (std::size_t sample = 0; sample < samples; ++sample) {
    for (std::array<float, 3>& point : cache.samples.emplace_back(points)) {
      for (float& value : point) {
        value = load_binary<float>(bytes.data());
        bytes.remove_prefix(sizeof value);
        if (std::isfinite(value)) continue;
        refuse("{}: sample {} has a number that is not finite. Export it again.", name, sample);
      }
    }
  }
  return cache;
}

/// The name with one added to the last number of its stem, which keeps its leading zeros.
std::string next_in_sequence(std::string name) {
  const std::filesystem::path path(name);
  const std::size_t start = name.size() - path.filename().string().size();
  const std::size_t digit = path.stem().string().find_last_of(decimal_digits);
  if (digit == std::string::npos) {
    refuse("{}: an animation is a .pc2 file, or the first of numbered meshes, as walk_0001.obj.",
           name);
  }
  std::size_t end = start + digit + 1;
  for (; end > start && name[end - 1] == '9'; --end) name[end - 1] = '0';
  if (end == start || name[end - 1] < '0' || name[end - 1] > '8') return name.insert(end, "1");
  ++name[end - 1];
  return name;
}

std::optional<std::string> read_if_there(const std::string& name, const ReadFile& read) {
  try {
    return read(name);
  } catch (const Error&) {
    std::error_code ignored;
    if (std::filesystem::exists(as_spelt_on_disk(name), ignored)) throw;
    return std::nullopt;
  }
}

/// A file's name round the last number of its stem.
struct FrameName {
  std::string pattern;
  std::optional<std::uint64_t> number;

  explicit FrameName(const std::filesystem::path& file) {
    const std::string stem = file.stem().string();
    const std::size_t end = stem.find_last_of(decimal_digits) + 1;
    const std::size_t start = stem.substr(0, end).find_last_not_of(decimal_digits) + 1;
    pattern = folded(stem.substr(0, start) + '/' + stem.substr(end) + file.extension().string());
    number = parse_integer<std::uint64_t>(std::string_view(stem).substr(start, end - start));
  }
};

/// Frames beyond a gap would be lost without a word.
void check_ends_before(const std::filesystem::path& missing, const ReadFile& read) {
  const FrameName own(missing);
  std::string later = next_in_sequence(missing.string());
  bool found = read_if_there(later, read).has_value();
  for (const std::string& name : names_in(as_spelt_on_disk(missing.parent_path()))) {
    const FrameName other(name);
    if (found || other.pattern != own.pattern || other.number < own.number) continue;
    found = true;
    later = name;
  }
  if (!found) return;
  refuse("{}: this frame is missing, though {} is there. Export every frame.", missing.string(),
         std::filesystem::path(later).filename().string());
}

PointCache read_sequence(const std::string& first, const ReadFile& read) {
  PointCache cache;
  std::string name = first;
  for (auto bytes = std::optional(read(name)); bytes; bytes = read_if_there(name, read)) {
    const std::string next = next_in_sequence(name);
    const Triangles mesh = read_mesh(*bytes, name);
    std::vector<std::array<float, 3>>& sample = cache.samples.emplace_back();
    for (const Vector3& vertex : mesh.vertices) sample.push_back(narrowed(to_vec3(vertex)));
    if (sample.size() != cache.samples.front().size()) {
      refuse("{}: it has {} vertices, and {} has {}. Export every frame with the same mesh.", name,
             sample.size(), first, cache.samples.front().size());
    }
    name = next;
  }
  check_ends_before(name, read);
  return cache;
}

}  // namespace

PointCache load_point_cache(const std::string& file, const ReadFile& read) {
  return lower_case(file).ends_with(".pc2") ? read_pc2(read(file), file)
                                            : read_sequence(file, read);
}

std::string pc2_header(std::size_t points, std::size_t samples, float frames_per_sample) {
  std::string bytes(signature);
  append_little_endian(bytes, std::int32_t{1});
  append_little_endian(bytes, static_cast<std::uint32_t>(points));
  append_little_endian(bytes, 0.0F);  // The first frame.
  append_little_endian(bytes, frames_per_sample);
  append_little_endian(bytes, static_cast<std::uint32_t>(samples));
  return bytes;
}

std::string pc2_sample(std::span<const std::array<float, 3>> points) {
  std::string bytes;
  for (const std::array<float, 3>& point : points) {
    for (const float value : point) append_little_endian(bytes, value);
  }
  return bytes;
}

std::string write_pc2(const PointCache& cache) {
  std::string bytes = pc2_header(cache.samples.empty() ? 0 : cache.samples.front().size(),
                                 cache.samples.size(), cache.frames_per_sample);
  for (const auto& sample : cache.samples) bytes += pc2_sample(sample);
  return bytes;
}

}  // namespace stiction
