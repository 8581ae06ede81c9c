cmake_minimum_required(VERSION 3.20)
project(halve C)
find_package(verify-pass REQUIRED)

add_library(halve MODULE halve.c)
set_target_properties(halve PROPERTIES PREFIX "")
target_link_libraries(halve PRIVATE verify-pass::plugin)
