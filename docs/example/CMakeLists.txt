cmake_minimum_required(VERSION 3.22)
project(fog_example LANGUAGES CXX)

find_package(halation 0.1 REQUIRED)
add_executable(fog_example main.cpp)
target_link_libraries(fog_example PRIVATE halation::halation)
