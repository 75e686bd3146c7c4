cmake_minimum_required(VERSION 3.18)
project(first C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(evosim REQUIRED IMPORTED_TARGET evosim>=1.0)

add_executable(first first.c)
target_link_libraries(first PRIVATE PkgConfig::evosim)
