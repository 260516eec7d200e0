# `cmake --install` and CPack. The program holds its scenarios, charts and Java sources, so it needs no other file.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/jvmsim)
install(TARGETS jvmsim)
install(TARGETS jvmsim_library jvmsim_export jvmsim_study jvmsim_models jvmsim_sim EXPORT jvmsim
        ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/jvmsim INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY apps/library/include/ TYPE INCLUDE)
install(EXPORT jvmsim NAMESPACE jvmsim:: FILE jvmsimTargets.cmake DESTINATION ${config_folder})
configure_file(cmake/jvmsimConfig.cmake.in jvmsimConfig.cmake @ONLY)
write_basic_package_version_file(jvmsimConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/jvmsimConfig.cmake ${PROJECT_BINARY_DIR}/jvmsimConfigVersion.cmake
        DESTINATION ${config_folder})

set(data ${CMAKE_INSTALL_DATADIR})
install(FILES apps/cli/completion/bash.sh DESTINATION ${data}/bash-completion/completions RENAME jvmsim)
install(FILES apps/cli/completion/fish.fish DESTINATION ${data}/fish/vendor_completions.d RENAME jvmsim.fish)
install(FILES apps/cli/completion/zsh.zsh DESTINATION ${data}/zsh/vendor-completions RENAME _jvmsim)
install(FILES scenarios/scenario.schema.json DESTINATION ${data}/jvmsim)
install(DIRECTORY docs apps/library/example DESTINATION ${data}/doc/jvmsim)
install(FILES LICENSE DESTINATION ${data}/doc/jvmsim RENAME copyright)
install(FILES README.md CHANGELOG.md DESTINATION ${data}/doc/jvmsim OPTIONAL)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
set(CPACK_GENERATOR TGZ)
find_program(JVMSIM_SHLIBDEPS dpkg-shlibdeps)
if(JVMSIM_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_FILE_NAME jvmsim-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The jvmsim project")
set(CPACK_PACKAGE_DESCRIPTION
    "It predicts what a JVM flag will do to the heap, Metaspace, class loaders and\nreflection, and reads real GC logs.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION java)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "nodejs (>= 18)")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "default-jdk-headless, liblog4j2-java, libfmt-dev, libminizip-dev, libre2-dev, pkg-config, zlib1g-dev")
include(CPack)
