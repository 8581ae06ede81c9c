# The programs for libFuzzer and AFL++. This is a project of its own, because the whole product is
# compiled again with the engine's compiler and flags: build.sh beside it, or OSS-Fuzz, chooses them.
cmake_minimum_required(VERSION 3.20)
project(verify-pass-targets LANGUAGES C CXX)

set(FUZZ_ENGINE "-fsanitize=fuzzer" CACHE STRING "What links the engine: a flag or an archive")
set(BUILD_TESTING OFF CACHE BOOL "")
set(CMAKE_C_STANDARD 17)

# Forced inlining of instrumented code makes the interpreter take minutes to compile.
add_compile_definitions(always_inline=unused)

get_filename_component(root ../.. ABSOLUTE)
add_subdirectory(${root} product EXCLUDE_FROM_ALL)
include_directories(${root})

# An engine is C++, so its compiler links.
file(STRINGS ${root}/fuzz/harness/targets.def lines REGEX "^TARGET")
foreach(line ${lines})
  string(REGEX MATCH "\"([^\"]*)\"" quoted ${line})
  set(name fuzz-${CMAKE_MATCH_1})
  add_executable(${name} entry.c)
  target_compile_definitions(${name} PRIVATE FUZZ_TARGET=${quoted})
  target_link_libraries(${name} verify-pass-fuzz ${FUZZ_ENGINE})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
endforeach()

add_executable(write-seeds EXCLUDE_FROM_ALL write_seeds.c)
target_link_libraries(write-seeds verify-pass-fuzz)
