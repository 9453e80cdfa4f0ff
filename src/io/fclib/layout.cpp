#ifdef STICTION_FCLIB

#include <hdf5.h>

#include <cstdint>
#include <string>

#include "base/errors.hpp"
#include "io/fclib/library.hpp"

namespace stiction::fclib {
namespace {

struct Shape {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
};

/// Its handles stay open until the child process ends.
class Layout {
 public:
  explicit Layout(const std::filesystem::path& file) {
    if (H5Fis_hdf5(file.c_str()) <= 0) {
      refuse(
          "this is not an HDF5 file. Name an FCLIB problem; `stiction extract` makes one from a "
          "scene");
    }
    file_ = H5Fopen(file.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
    if (file_ < 0) refuse("the file is cut short, damaged or still being written. Copy it again");
  }

  bool check() {
    const bool local = has("fclib_local");
    if (!local && !has("fclib_global")) {
      refuse("{}. Only the groups fclib_local and fclib_global can be solved",
             has("fclib_global_rolling") ? "this problem has rolling friction"
                                         : "the file holds no FCLIB problem");
    }
    root_ = local ? "fclib_local/" : "fclib_global/";
    const std::int64_t dimension = integer("spacedim", 2, 3);
    const std::int64_t rows = local ? check_local() : check_global();
    if (rows % dimension != 0) damaged(local ? "W" : "H", "does not hold whole contacts");
    expect_size("vectors/mu", rows / dimension, rows / dimension);
    return !local;
  }

 private:
  std::int64_t check_local() const {
    const std::int64_t rows = square_matrix("W");
    expect_size("vectors/q", rows, rows);
    if (has("V") || has("R")) {
      const std::int64_t equalities = square_matrix("R");
      if (matrix_with_rows("V", rows) != equalities) damaged("V", "is not as wide as R");
      expect_size("vectors/s", equalities, equalities);
    }
    return rows;
  }

  std::int64_t check_global() const {
    const std::int64_t freedoms = square_matrix("M");
    const std::int64_t rows = matrix_with_rows("H", freedoms);
    expect_size("vectors/f", freedoms, freedoms);
    expect_size("vectors/w", rows, rows);
    if (has("G")) {
      const std::int64_t equalities = matrix_with_rows("G", freedoms);
      expect_size("vectors/b", equalities, equalities);
    }
    return rows;
  }

  [[noreturn]] void damaged(const std::string& name, const std::string& fault) const {
    refuse("{}{} {}. Write the problem again", root_, name, fault);
  }

  [[nodiscard]] bool has(const std::string& name) const {
    return H5Lexists(file_, (root_ + name).c_str(), H5P_DEFAULT) > 0;
  }

  hid_t expect_size(const std::string& name, std::int64_t least, std::int64_t most) const {
    const hid_t array = H5Dopen2(file_, (root_ + name).c_str(), H5P_DEFAULT);
    if (array < 0) damaged(name, "is missing");
    const H5T_class_t type = H5Tget_class(H5Dget_type(array));
    if (type != H5T_INTEGER && type != H5T_FLOAT) damaged(name, "does not hold numbers");
    const std::int64_t size = H5Sget_simple_extent_npoints(H5Dget_space(array));
    if (size < least || size > most) {
      damaged(name, fmt::format("has {} entries, not {}", size, size < least ? least : most));
    }
    if (size > 0 && H5Dget_storage_size(array) == 0) damaged(name, "was never filled in");
    return array;
  }

  [[nodiscard]] std::int64_t integer(const std::string& name, std::int64_t least,
                                     std::int64_t most = INT32_MAX - 1) const {
    std::int64_t value = 0;
    if (H5Dread(expect_size(name, 1, 1), H5T_NATIVE_INT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, &value) <
        0) {
      damaged(name, "cannot be read");
    }
    if (value < least || value > most) {
      damaged(name, fmt::format("is {}, and must be at {} {}", value,
                                value < least ? "least" : "most", value < least ? least : most));
    }
    return value;
  }

  [[nodiscard]] Shape matrix(const std::string& name) const {
    const Shape shape{integer(name + "/m", 1), integer(name + "/n", 1)};
    const std::int64_t capacity = integer(name + "/nzmax", 0);
    // A count of triplets, or -1 for compressed columns, or -2 for compressed rows.
    const std::int64_t form = integer(name + "/nz", -2, capacity);
    const std::int64_t starts = form >= 0 ? form : 1 + (form == -1 ? shape.columns : shape.rows);
    const std::int64_t entries = form >= 0 ? form : capacity;
    expect_size(name + "/p", starts, starts);
    expect_size(name + "/i", entries, entries);
    expect_size(name + "/x", entries, capacity);
    return shape;
  }

  [[nodiscard]] std::int64_t square_matrix(const std::string& name) const {
    const Shape shape = matrix(name);
    if (shape.rows != shape.columns) damaged(name, "is not square");
    return shape.rows;
  }

  /// Returns its columns.
  [[nodiscard]] std::int64_t matrix_with_rows(const std::string& name, std::int64_t rows) const {
    const Shape shape = matrix(name);
    if (shape.rows != rows) damaged(name, fmt::format("has {} rows, not {}", shape.rows, rows));
    return shape.columns;
  }

  hid_t file_ = -1;
  std::string root_;
};

}  // namespace

bool check_layout(const std::filesystem::path& file) { return Layout(file).check(); }

}  // namespace stiction::fclib

#endif
