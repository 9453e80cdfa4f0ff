stiction_require(CLI11 libcli11-dev)
pkg_check_modules(httplib QUIET IMPORTED_TARGET cpp-httplib)
if(NOT httplib_FOUND)
  message(FATAL_ERROR "cpp-httplib is missing. Install libcpp-httplib-dev, or run `make build`.")
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
# Parsing arguments takes no time, and optimising CLI11 takes much.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)
stiction_batch(sources)
add_executable(stiction_program ${sources})
set_target_properties(stiction_program PROPERTIES OUTPUT_NAME stiction
                                                  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(stiction_program PRIVATE stiction fmt::fmt CLI11::CLI11 PkgConfig::httplib)
target_compile_definitions(stiction_program PRIVATE STICTION_VERSION="${PROJECT_VERSION}")
