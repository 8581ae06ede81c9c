# The mutator library for AFL++: the core and the generator, with no checker and no instrumentation.
cmake_minimum_required(VERSION 3.20)
project(verify-pass-mutator LANGUAGES C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmp)

get_filename_component(root ../../.. ABSOLUTE)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/core/*.c ${root}/fuzz/gen/*.c ${root}/fuzz/mutate/*.c
     ${root}/fuzz/harness/input.c)
add_library(mutator MODULE afl_mutator.c ${sources})
set_target_properties(mutator PROPERTIES PREFIX "" C_STANDARD 17)
target_include_directories(mutator PRIVATE ${root})
target_compile_definitions(mutator PRIVATE _GNU_SOURCE)
target_compile_options(mutator PRIVATE -Og)
target_link_libraries(mutator PkgConfig::GMP m ${CMAKE_DL_LIBS} -Wl,--no-undefined -Wl,-Bsymbolic)
