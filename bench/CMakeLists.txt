add_executable(probe probe.cpp)
target_link_libraries(probe PRIVATE stiction_internal)
add_executable(soft_probe soft_probe.cpp)
target_link_libraries(soft_probe PRIVATE stiction_internal)
