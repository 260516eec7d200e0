# `cmake --build build --target playground` gives build/playground.html. It is not part of the default build.

# The folder of each library that the engine includes, such as /usr/include/fmt.
set(header_folders "")
foreach(header boost/version.hpp fmt/format.h nlohmann/json.hpp)
  cmake_path(GET header PARENT_PATH library)
  find_path(JVMSIM_HEADERS_${library} ${header})
  list(APPEND header_folders ${JVMSIM_HEADERS_${library}}/${library})
endforeach()

if(JVMSIM_DEVELOP)
  # So that the compiler's warnings and clang-tidy see this file too.
  add_library(jvmsim_playground OBJECT apps/playground/answers.cpp)
  target_link_libraries(jvmsim_playground PRIVATE jvmsim_export)
endif()

add_custom_target(
  playground
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/with-emscripten emcmake ${CMAKE_COMMAND} --log-level=WARNING
          -S ${PROJECT_SOURCE_DIR}/apps/playground -B wasm -G ${CMAKE_GENERATOR} -DNATIVE_BUILD=${PROJECT_BINARY_DIR}
          -DNODE_MODULES=${node_modules} "-DHEADER_FOLDERS=${header_folders}"
          -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/with-emscripten ${CMAKE_COMMAND} --build wasm
  USES_TERMINAL VERBATIM)
