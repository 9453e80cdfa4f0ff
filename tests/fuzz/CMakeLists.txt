# Only the preset `address` can link these. In other builds they get flags for clang-tidy.
foreach(name scene mesh robot recording)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE stiction_internal)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()

# libFuzzer is steered by the code that reads and checks input, and not by the solvers.
if(STICTION_SANITIZE STREQUAL "address")
  get_target_property(readers stiction SOURCES)
  list(FILTER readers INCLUDE REGEX "/src/(io|model|geometry)")
  list(FILTER readers EXCLUDE REGEX "/io/(picture|fclib)")
  set_property(SOURCE ${readers} TARGET_DIRECTORY stiction APPEND
               PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
endif()
