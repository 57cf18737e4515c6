cmake_minimum_required(VERSION 3.25)
project(ask_tell LANGUAGES CXX)

find_package(ecotope REQUIRED)
add_executable(ask_tell ask_tell.cpp)
target_link_libraries(ask_tell PRIVATE ecotope::ecotope)
