cmake_minimum_required(VERSION 3.25)
project(drop LANGUAGES CXX)

find_package(stiction 0.1 REQUIRED)
add_executable(drop drop.cpp)
target_link_libraries(drop PRIVATE stiction::stiction)
