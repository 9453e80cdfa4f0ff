// What the fuzz targets share. An input may be refused with a message, and nothing else may happen.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <string_view>

#include "base/errors.hpp"

namespace stiction::fuzz {

inline void require(bool truth, const char* what) {
  if (truth) return;
  static_cast<void>(std::fprintf(stderr, "Not true: %s.\n", what));
  std::abort();
}

/// Tells whether the work was done. Any exception but Error ends the process.
template <class Work>
bool accepts(const Work& work) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    require(*error.what() != '\0', "a refusal has a message");
    static const bool verbose = std::getenv("FUZZ_MESSAGES") != nullptr;
    if (verbose) std::puts(error.what());
    return false;
  }
}

/// Files in one input, as `tail -v -n +1 FILE...` prints them. No file is read from the disk.
struct Bundle {
  std::string first;
  std::map<std::string, std::string> files;

  explicit Bundle(std::string_view bytes) {
    constexpr std::string_view open = "\n==> ";
    constexpr std::string_view close = " <==\n";
    for (std::size_t skip = open.size() - 1; bytes.size() > skip; skip = open.size()) {
      bytes.remove_prefix(skip);
      const std::size_t name_end = bytes.find(close);
      if (name_end == std::string_view::npos) return;
      std::string name(bytes.substr(0, name_end));
      std::replace(name.begin(), name.end(), '\0', '_');  // No file has such a name.
      bytes.remove_prefix(name_end + close.size());
      const std::string_view content = bytes.substr(0, bytes.find(open));
      bytes.remove_prefix(content.size());
      if (files.empty()) first = name;
      files[name] = content;
    }
  }

  [[nodiscard]] std::string read(const std::string& name) const {
    const auto found = files.find(name);
    if (found == files.end()) refuse("{}: there is no such file.", name);
    return found->second;
  }
};

/// Each target defines this.
void take(std::string_view bytes);

}  // namespace stiction::fuzz

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count) {
  stiction::fuzz::take({reinterpret_cast<const char*>(bytes), count});
  return 0;
}
