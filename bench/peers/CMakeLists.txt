# One peer's driver. It is a project of its own, since a peer from conda brings its own libstdc++.
cmake_minimum_required(VERSION 3.25)
project(driver LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_TYPE Release)
list(APPEND CMAKE_PREFIX_PATH ${PEER_PREFIX})

add_executable(driver ${PEER}.cpp)
target_link_directories(driver PRIVATE ${PEER_PREFIX}/lib)

if(PEER STREQUAL "jolt")
  # Jolt's flags follow the configuration's name, and must be those that it was built with.
  set(CMAKE_BUILD_TYPE Distribution)
  set(CMAKE_CXX_FLAGS_DISTRIBUTION "-O2 -fno-rtti")
  find_package(Jolt REQUIRED)
  target_link_libraries(driver PRIVATE Jolt::Jolt)
elseif(PEER STREQUAL "bullet")
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(bullet REQUIRED IMPORTED_TARGET bullet-float64)
  target_link_libraries(driver PRIVATE PkgConfig::bullet)
elseif(PEER MATCHES "^mujoco")
  # Its CMake package asks for OpenGL, which stepping does not need.
  target_include_directories(driver SYSTEM PRIVATE ${PEER_PREFIX}/include)
  target_link_libraries(driver PRIVATE mujoco)
elseif(PEER STREQUAL "siconos")
  target_include_directories(driver SYSTEM PRIVATE ${PEER_PREFIX}/include/siconos
                                                   ${PEER_PREFIX}/include/siconos/numerics)
  target_link_libraries(driver PRIVATE siconos_numerics)
elseif(PEER STREQUAL "chrono")
  find_package(Chrono REQUIRED CONFIG)
  target_link_libraries(driver PRIVATE Chrono::Chrono_core)
endif()
