# Defines verify-pass::plugin (headers only), and the libraries verify-pass::core, ::verify and ::fuzz.
include(${CMAKE_CURRENT_LIST_DIR}/verify-pass-targets.cmake)
