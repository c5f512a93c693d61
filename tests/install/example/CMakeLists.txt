cmake_minimum_required(VERSION 3.22)
project(Sparsity LANGUAGES CXX)

find_package(Weighbridge REQUIRED)
add_executable(sparsity sparsity.cpp)
target_link_libraries(sparsity PRIVATE Weighbridge::Core)
