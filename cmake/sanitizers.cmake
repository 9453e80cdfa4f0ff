# The presets `address` and `thread`. See docs/testing.md.
set(STICTION_SANITIZE "" CACHE STRING "address (with undefined behaviour and libFuzzer) or thread")
if(NOT STICTION_SANITIZE)
  return()
endif()
if(NOT STICTION_SANITIZE MATCHES "^(address|thread)$" OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "STICTION_SANITIZE is `address` or `thread`, and needs clang. Use the preset.")
endif()

# Each choice here saves time to compile: calls in place of inline checks, and
# no checks of pointers that the address sanitizer would see used.
if(STICTION_SANITIZE STREQUAL "address")
  add_compile_options(-fsanitize=address,undefined -fsanitize-address-outline-instrumentation
                      -fno-sanitize=vptr,function,null,alignment,pointer-overflow
                      -fno-sanitize-recover=all)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
else()
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
  # tests/sanitize has the other side of this.
  set_property(SOURCE src/exec/parallel.cpp PROPERTY HEADER_FILE_ONLY ON)
  set_property(SOURCE src/exec/parallel.cpp PROPERTY COMPILE_DEFINITIONS IN_NO_BATCH)
endif()
add_link_options(-fuse-ld=lld)
# Forced inlining multiplies the code to instrument. Without it the SIMD targets share functions, so
# each keeps its width and gets the baseline's instructions.
add_compile_options(-Dalways_inline=unused)
