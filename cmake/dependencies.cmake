# Finds each library, or names the Debian package that provides it.
macro(stiction_require package debian_package)
  find_package(${package} QUIET ${ARGN})
  if(NOT ${package}_FOUND)
    message(FATAL_ERROR "${package} is missing. Install ${debian_package}, or run `make build`.")
  endif()
endmacro()

stiction_require(TBB libtbb-dev)
stiction_require(fmt libfmt-dev)
stiction_require(Eigen3 libeigen3-dev NO_MODULE)
stiction_require(Qhull libqhull-dev)
stiction_require(SQLite3 libsqlite3-dev)
stiction_require(ZLIB zlib1g-dev)
stiction_require(nlohmann_json nlohmann-json3-dev)
stiction_require(PkgConfig pkg-config)

pkg_check_modules(yaml QUIET IMPORTED_TARGET yaml-0.1)
if(NOT yaml_FOUND)
  message(FATAL_ERROR "libyaml is missing. Install libyaml-dev, or run `make build`.")
endif()

set(STICTION_LIBRARIES
  TBB::tbb
  fmt::fmt
  Eigen3::Eigen
  Qhull::qhull_r
  SQLite::SQLite3
  ZLIB::ZLIB
  nlohmann_json::nlohmann_json
  PkgConfig::yaml
)
