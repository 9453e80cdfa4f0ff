#include "io/fclib/file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <system_error>

#include "base/errors.hpp"
#include "io/fclib/child_process.hpp"
#include "io/fclib/library.hpp"
#include "io/staged_file.hpp"

namespace stiction::fclib {
namespace {

namespace fs = std::filesystem;

// Far more than a sound file needs.
unsigned cpu_seconds_for(std::uintmax_t bytes) { return static_cast<unsigned>(5 + bytes / 100000); }

template <class Visit>
void for_each_array(MatrixProblem& problem, const Visit& visit) {
  visit(problem.friction);
  visit(problem.offset);
  visit(problem.force);
  visit(problem.matrix);
  visit(problem.jacobian);
}

std::string to_bytes(MatrixProblem problem) {
  std::string bytes(1, static_cast<char>(problem.dimension));
  for_each_array(problem, [&](const auto& array) {
    const std::size_t size = array.size() * sizeof array[0];
    bytes.append(reinterpret_cast<const char*>(&size), sizeof size);
    if (size > 0) bytes.append(reinterpret_cast<const char*>(array.data()), size);
  });
  return bytes;
}

MatrixProblem from_bytes(const std::string& bytes) {
  MatrixProblem problem{static_cast<std::uint32_t>(bytes[0])};
  const char* next = bytes.data() + 1;
  for_each_array(problem, [&](auto& array) {
    std::size_t size = 0;
    std::memcpy(&size, next, sizeof size);
    array.resize(size / sizeof array[0]);
    if (size > 0) std::memcpy(array.data(), next + sizeof size, size);
    next += sizeof size + size;
  });
  return problem;
}

}  // namespace

MatrixProblem read_problem(const fs::path& file) {
  if (access(file.c_str(), R_OK) != 0) {
    refuse("cannot read it: {}. Check the path", std::generic_category().message(errno));
  }
  if (!fs::is_regular_file(file)) refuse("this is not a plain file. Name an FCLIB file");
  const std::optional<std::string> bytes = run_in_child(
      [&] { return to_bytes(read_with_library(file)); }, cpu_seconds_for(fs::file_size(file)));
  if (!bytes) refuse("the file is damaged, and HDF5 cannot read it. Copy or write it again");
  return from_bytes(*bytes);
}

void write_problem(const MatrixProblem& problem, const std::string& description,
                   const fs::path& file) {
  StagedFile staged(file);
  if (staged.draft() == staged.target()) refuse("HDF5 needs a plain file. Name one");
  staged.close();
  const auto write = [&] {
    write_with_library(problem, description, staged.draft());
    return std::string();
  };
  if (!run_in_child(write, cpu_seconds_for(problem.jacobian.size() * sizeof(linalg::Triplet)))) {
    fail("HDF5 could not write the file. Check that the disk has room");
  }
  staged.publish();
}

}  // namespace stiction::fclib
