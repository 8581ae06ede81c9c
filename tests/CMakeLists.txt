# The tests are not part of the default build: `cmake --build build --target check` builds and runs them.
pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
if(NOT CMOCKA_FOUND)
  message(STATUS "cmocka is missing: the tests are off")
  return()
endif()

add_custom_target(check COMMAND ${CMAKE_CTEST_COMMAND} --output-on-failure --parallel 2
                  WORKING_DIRECTORY ${PROJECT_BINARY_DIR} USES_TERMINAL)

# Each unit/NAME_test.c is a program; the other C files there are shared by all of them.
file(GLOB helpers CONFIGURE_DEPENDS unit/*.c)
file(GLOB programs CONFIGURE_DEPENDS unit/*_test.c)
list(FILTER helpers EXCLUDE REGEX "_test\\.c$")
foreach(program ${programs})
  get_filename_component(name ${program} NAME_WE)
  add_executable(${name} EXCLUDE_FROM_ALL ${program} ${helpers})
  target_link_libraries(${name} verify-pass-fuzz PkgConfig::CMOCKA)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  add_dependencies(check ${name})
endforeach()

add_test(NAME regressions COMMAND verify-pass regress --quiet --timeout 120
                                  ${PROJECT_SOURCE_DIR}/corpus/regressions)

find_program(LIT lit HINTS /usr/lib/llvm-22/bin)
find_program(FILECHECK FileCheck HINTS /usr/lib/llvm-22/bin)
if(NOT LIT OR NOT FILECHECK)
  add_test(NAME lit COMMAND sh -c "echo lit or FileCheck is missing: run ./setup --tests; exit 1")
  return()
endif()
get_filename_component(LLVM_TOOLS ${FILECHECK} DIRECTORY)
configure_file(lit/lit.cfg.py.in lit/lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${LIT} --verbose --succinct --show-unsupported ${CMAKE_CURRENT_BINARY_DIR}/lit)
add_dependencies(check verify-pass)
