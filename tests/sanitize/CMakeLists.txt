# In other builds these only get flags for clang-tidy.
add_executable(run_scenes EXCLUDE_FROM_ALL run_scenes.cpp)
target_link_libraries(run_scenes PRIVATE stiction_internal)
add_library(plain_threads OBJECT EXCLUDE_FROM_ALL plain_threads.cpp)
target_include_directories(plain_threads PRIVATE ${PROJECT_SOURCE_DIR}/src)
if(STICTION_SANITIZE STREQUAL "thread")
  target_sources(stiction PRIVATE $<TARGET_OBJECTS:plain_threads>)
endif()
