cmake_minimum_required(VERSION 3.25)
project(stiction VERSION 0.1.0 DESCRIPTION "Contact with exact Coulomb friction" LANGUAGES C CXX)

option(STICTION_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(STICTION_PYTHON "Build the Python package" OFF)
option(STICTION_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# pip builds without the presets.
if(SKBUILD)
  find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
  if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER "")
  endif()
endif()

include(cmake/dependencies.cmake)
include(cmake/cuda.cmake)
include(cmake/sanitizers.cmake)
include(cmake/library.cmake)
include(cmake/viewer.cmake)
set_source_files_properties(src/io/recording/writer.cpp PROPERTIES
                            COMPILE_DEFINITIONS STICTION_VERSION="${PROJECT_VERSION}")

find_file(STICTION_FONT DejaVuSans.ttf PATHS /usr/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF
          DOC "The font of pictures, which is built into the library")
if(NOT STICTION_FONT)
  message(FATAL_ERROR "DejaVu Sans is missing. Install fonts-dejavu-core, or run `make build`.")
endif()
set_source_files_properties(src/io/picture/lettering.cpp PROPERTIES
                            COMPILE_DEFINITIONS STICTION_FONT="${STICTION_FONT}")

add_subdirectory(app)
include(cmake/install.cmake)
if(STICTION_PYTHON)
  add_subdirectory(python)
endif()

if(STICTION_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
