# `cmake --install` and the Debian package.
set(data ${CMAKE_INSTALL_DATADIR}/verify-pass)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/verify-pass)

add_custom_command(
  OUTPUT verify-pass.1 verify-pass.bash
  COMMAND verify-pass --generate man > verify-pass.1
  COMMAND verify-pass --generate bash > verify-pass.bash
  DEPENDS verify-pass)
add_custom_target(manual ALL DEPENDS verify-pass.1 verify-pass.bash)

# A plug-in needs only the headers: the program that loads it holds the code.
add_library(verify-pass-plugin INTERFACE)
foreach(part plugin core verify fuzz)
  set_target_properties(verify-pass-${part} PROPERTIES EXPORT_NAME ${part})
  target_include_directories(verify-pass-${part} INTERFACE
                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/verify-pass>)
  install(TARGETS verify-pass-${part} EXPORT targets)
endforeach()
install(TARGETS verify-pass EXPORT targets)
install(EXPORT targets NAMESPACE verify-pass:: FILE verify-pass-targets.cmake DESTINATION ${package_dir})

include(CMakePackageConfigHelpers)
write_basic_package_version_file(verify-pass-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/verify-pass-config.cmake ${PROJECT_BINARY_DIR}/verify-pass-config-version.cmake
        DESTINATION ${package_dir})
file(RELATIVE_PATH prefix_from_pkgconfig /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
configure_file(cmake/verify-pass.pc.in verify-pass.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/verify-pass.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(DIRECTORY core verify fuzz DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/verify-pass
        FILES_MATCHING PATTERN *.h PATTERN *.def PATTERN *.inc
        PATTERN targets EXCLUDE PATTERN oss-fuzz EXCLUDE)
install(DIRECTORY corpus examples DESTINATION ${data} USE_SOURCE_PERMISSIONS)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(FILES ${PROJECT_BINARY_DIR}/verify-pass.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/verify-pass.bash RENAME verify-pass
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The verify-pass authors")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.34), libgmp10, libjansson4, libz3-4")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libgmp-dev, libjansson-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "llvm-22, afl++")
include(CPack)
