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
stiction_require(GIF libgif-dev)
stiction_require(TinyGLTF libtinygltf-dev)
stiction_require(nlohmann_json nlohmann-json3-dev)
stiction_require(PkgConfig pkg-config)

macro(stiction_require_module name module debian_package)
  pkg_check_modules(${name} QUIET IMPORTED_TARGET ${module})
  if(NOT ${name}_FOUND)
    message(FATAL_ERROR "${module} is missing. Install ${debian_package}, or run `make build`.")
  endif()
endmacro()

stiction_require_module(yaml yaml-0.1 libyaml-dev)
stiction_require_module(stb stb libstb-dev)
stiction_require_module(tinyxml2 tinyxml2 libtinyxml2-dev)
stiction_require_module(utf8proc libutf8proc libutf8proc-dev)

set(STICTION_LIBRARIES
  TBB::tbb
  fmt::fmt
  Eigen3::Eigen
  Qhull::qhull_r
  SQLite::SQLite3
  ZLIB::ZLIB
  GIF::GIF
  TinyGLTF::TinyGLTF
  PkgConfig::stb
  nlohmann_json::nlohmann_json
  PkgConfig::yaml
  PkgConfig::tinyxml2
  ${utf8proc_LINK_LIBRARIES}  # Its target would bring a definition meant for its own build.
)

# Optional, since HDF5 brings some 35 libraries with it.
option(STICTION_FCLIB "Read and write FCLIB problems, if libfclib is installed" ON)
if(STICTION_FCLIB)
  pkg_check_modules(fclib QUIET IMPORTED_TARGET fclib)
  if(fclib_FOUND)
    list(APPEND STICTION_LIBRARIES PkgConfig::fclib)
    target_compile_definitions(PkgConfig::fclib INTERFACE STICTION_FCLIB)
  else()
    message(STATUS "libfclib-dev is missing, so `stiction solve` and `extract` will refuse.")
  endif()
endif()
