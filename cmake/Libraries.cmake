# Finds the C++ libraries. On a fresh Debian or Ubuntu machine, such as a container, it installs them first.

option(JVMSIM_INSTALL_PACKAGES "Install missing libraries with apt-get, if cmake runs as root" ${PROJECT_IS_TOP_LEVEL})

macro(jvmsim_find_libraries mode)
  find_package(Boost 1.74 ${mode} CONFIG)
  find_package(CLI11 ${mode})
  # 3.4 or later. Asking for that version would turn down 5.
  find_package(Eigen3 ${mode} NO_MODULE)
  find_package(fmt 9 ${mode})
  find_package(nlohmann_json 3.11 ${mode})
  find_package(PkgConfig ${mode})
  find_package(Threads ${mode})
  find_package(ZLIB ${mode})
  pkg_check_modules(minizip ${mode} minizip)
  pkg_check_modules(re2 ${mode} IMPORTED_TARGET re2)
endmacro()

jvmsim_find_libraries(QUIET)
if(NOT (Boost_FOUND AND CLI11_FOUND AND Eigen3_FOUND AND fmt_FOUND AND nlohmann_json_FOUND AND ZLIB_FOUND AND re2_FOUND
        AND minizip_FOUND))
  execute_process(COMMAND id -u OUTPUT_VARIABLE user OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(JVMSIM_INSTALL_PACKAGES AND user STREQUAL 0)
    execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/install build)
  else()
    message(WARNING "A library is missing. On Debian or Ubuntu, run: ${PROJECT_SOURCE_DIR}/scripts/install build")
  endif()
endif()
jvmsim_find_libraries(REQUIRED)
