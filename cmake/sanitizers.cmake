# The presets `address` and `thread`. See docs/testing.md.
set(STICTION_SANITIZE "" CACHE STRING "address (with undefined behaviour and libFuzzer) or thread")
if(NOT STICTION_SANITIZE)
  return()
endif()
if(NOT STICTION_SANITIZE MATCHES "^(address|thread)$" OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "STICTION_SANITIZE is `address` or `thread`, and needs clang. Use the preset.")
endif()

if(STICTION_SANITIZE STREQUAL "address")
  # Calls in place of inline checks halve the time to compile.
  set(sanitize -fsanitize=address,undefined -fno-sanitize=vptr,function -fno-sanitize-recover=all)
  add_compile_options(${sanitize} -fsanitize-address-outline-instrumentation)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  # libFuzzer is steered by the code that reads and checks input, and not by the solvers.
  file(GLOB_RECURSE readers src/io/*.cpp src/model/*.cpp src/geometry/*.cpp
       src/simulation/*_state.cpp)
  list(FILTER readers EXCLUDE REGEX "/io/(picture|fclib)/")
  set_property(SOURCE ${readers} APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
else()
  set(sanitize -fsanitize=thread)
  add_compile_options(${sanitize})
endif()
add_link_options(${sanitize} -fuse-ld=lld)
