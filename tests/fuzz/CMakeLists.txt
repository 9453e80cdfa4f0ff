# Only the preset `address` can link these. In other builds they get flags for clang-tidy.
foreach(name scene mesh robot recording)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE stiction_internal)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
