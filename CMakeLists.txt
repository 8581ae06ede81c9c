cmake_minimum_required(VERSION 3.20)
project(verify-pass VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Checks that LLVM IR passes are sound")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(VERIFY_PASS_WERROR "Treat warnings as errors" OFF)
option(VERIFY_PASS_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

add_compile_definitions(_GNU_SOURCE VERIFY_PASS_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    -Wvla -Wformat=2 -Wundef -ffp-contract=off)
if(VERIFY_PASS_WERROR)
  add_compile_options(-Werror)
endif()
if(VERIFY_PASS_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # AddressSanitizer looks for the C++ runtime at start-up, before Z3 is loaded and throws.
  add_link_options(-fsanitize=address,undefined -Wl,--push-state,--no-as-needed,-l:libstdc++.so.6,--pop-state)
endif()
include_directories(${PROJECT_SOURCE_DIR})

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GMP REQUIRED gmp)
pkg_check_modules(JANSSON REQUIRED jansson)
pkg_check_modules(XXHASH REQUIRED libxxhash)

# Z3 is not linked: verify/smt loads this file when it has its first query.
find_path(Z3_INCLUDE_DIR z3.h REQUIRED)
find_library(VERIFY_PASS_Z3_LIBRARY z3 REQUIRED DOC "The Z3 library to load at run time")
include_directories(SYSTEM ${Z3_INCLUDE_DIR} ${GMP_INCLUDE_DIRS} ${JANSSON_INCLUDE_DIRS}
                    ${XXHASH_INCLUDE_DIRS})
set_source_files_properties(verify/smt/library.c PROPERTIES COMPILE_DEFINITIONS
                            VERIFY_PASS_Z3_LIBRARY="${VERIFY_PASS_Z3_LIBRARY}")

# Each layer is one library of all the C files in its folder.
function(add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.c)
  list(FILTER sources EXCLUDE REGEX "/fuzz/(targets|oss-fuzz)/")
  add_library(verify-pass-${name} STATIC ${sources})
  target_link_libraries(verify-pass-${name} PUBLIC ${ARGN})
endfunction()

add_layer(core ${GMP_LINK_LIBRARIES} m)
add_layer(verify verify-pass-core ${JANSSON_LINK_LIBRARIES} ${CMAKE_DL_LIBS})
add_layer(fuzz verify-pass-verify)

# Plug-ins call the core through the program, which so holds and exports all of it.
file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(verify-pass ${cli_sources})
target_link_libraries(verify-pass PRIVATE -Wl,--whole-archive verify-pass-core -Wl,--no-whole-archive
                      verify-pass-fuzz)
set_source_files_properties(cli/settings.c PROPERTIES COMPILE_DEFINITIONS
                            VERIFY_PASS_SOURCE="${PROJECT_SOURCE_DIR}")
set_target_properties(verify-pass PROPERTIES ENABLE_EXPORTS ON)

include(cmake/install.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
