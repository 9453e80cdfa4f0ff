stiction_require(GTest libgtest-dev)
stiction_require(rapidcheck librapidcheck-dev)

# One program for each layer, so that an edit relinks little: tests/model gives test_model.
foreach(layer base math exec geometry linalg elasticity collision model dynamics solvers simulation io)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*_test.cpp)
  if(sources)
    # Kernels have files of their own, which spares nvcc the test framework.
    file(GLOB_RECURSE kernels CONFIGURE_DEPENDS ${layer}/*_kernels.cpp)
    stiction_batch(sources)
    stiction_mark_kernels(${sources} ${kernels})
    add_executable(test_${layer} ${sources} ${kernels})
    target_include_directories(test_${layer} PRIVATE .)
    # The work is in the library; optimising the assertions only slows the build.
    target_compile_options(test_${layer} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
    target_link_libraries(test_${layer} PRIVATE stiction_internal GTest::gtest_main rapidcheck)
    add_test(NAME ${layer} COMMAND test_${layer} --gtest_brief=1 --gtest_filter=-*/cuda)
    set_tests_properties(${layer} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
  endif()
endforeach()

# The tests that need a GPU stand apart, so that they show as skipped where there is none.
foreach(layer exec linalg simulation)
  add_test(NAME ${layer}_gpu COMMAND test_${layer} --gtest_filter=*/cuda)
  set_tests_properties(${layer}_gpu PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" LABELS gpu
                       SKIP_REGULAR_EXPRESSION "\\[  SKIPPED \\]")
endforeach()

# tests/package builds this against the installed library. Here it only gets flags for clang-tidy.
add_executable(package_user EXCLUDE_FROM_ALL package/project/drop.cpp)
target_link_libraries(package_user PRIVATE stiction::stiction)

add_subdirectory(fuzz)
add_subdirectory(sanitize)
