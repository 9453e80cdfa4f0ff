# The Python package. The build folder gets a copy that can be imported, made of links.
find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
if(NOT Python_FOUND)
  message(FATAL_ERROR "Python 3.11 or later with its headers is missing. Install python3-dev.")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind 3 CONFIG QUIET)
if(NOT nanobind_FOUND)
  message(FATAL_ERROR "nanobind 3 is missing from ${Python_EXECUTABLE}. Run `make python`.")
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/stiction)
file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
stiction_batch(sources)
nanobind_add_module(stiction_python STABLE_ABI NB_SUPPRESS_WARNINGS ${sources})
# nanobind's own sources are built here too, and are not held to this project's warnings.
get_target_property(runtime stiction_python LINK_LIBRARIES)
list(FILTER runtime INCLUDE REGEX "^nanobind")
target_compile_options(${runtime} PRIVATE -w)
set_target_properties(stiction_python PROPERTIES OUTPUT_NAME _core
                                                 LIBRARY_OUTPUT_DIRECTORY ${package})
target_link_libraries(stiction_python PRIVATE stiction)
target_compile_definitions(stiction_python PRIVATE STICTION_VERSION="${PROJECT_VERSION}")
add_dependencies(stiction_python stiction_program)

file(MAKE_DIRECTORY ${package}/bin)
file(GLOB entries CONFIGURE_DEPENDS stiction/*.py stiction/*.pyi stiction/*.typed)
foreach(entry ${entries} ${CMAKE_CURRENT_SOURCE_DIR}/stiction/sweeps
              ${CMAKE_CURRENT_SOURCE_DIR}/stiction/granular
              ${CMAKE_CURRENT_SOURCE_DIR}/stiction/grip
              ${CMAKE_CURRENT_SOURCE_DIR}/stiction/masonry ${PROJECT_SOURCE_DIR}/examples)
  cmake_path(GET entry FILENAME name)
  file(CREATE_LINK ${entry} ${package}/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_BINARY_DIR}/stiction ${package}/bin/stiction SYMBOLIC)

# What a wheel holds beside the Python files.
set(in_wheel COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS stiction_python LIBRARY DESTINATION stiction ${in_wheel})
install(TARGETS stiction_program RUNTIME DESTINATION stiction/bin ${in_wheel})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples DESTINATION stiction ${in_wheel}
        PATTERN __pycache__ EXCLUDE PATTERN *.stiction EXCLUDE)
