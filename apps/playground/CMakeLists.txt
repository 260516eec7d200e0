# The engine as WebAssembly, and the page around it. The main project's `playground` target configures this with
# Emscripten, and passes NATIVE_BUILD, NODE_MODULES and HEADER_FOLDERS.
cmake_minimum_required(VERSION 3.22)
project(jvmsim_playground LANGUAGES CXX)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)

# The libraries are all headers. They are linked in one by one, since /usr/include also has the host's C library.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include)
foreach(folder IN LISTS HEADER_FOLDERS)
  cmake_path(GET folder FILENAME name)
  file(CREATE_LINK ${folder} ${PROJECT_BINARY_DIR}/include/${name} SYMBOLIC)
endforeach()

file(GLOB_RECURSE sources ${root}sim/*.cpp ${root}models/*.cpp ${root}study/scenario_file/*.cpp ${root}study/gclog/*.cpp)
# The browser opens files itself, and asks none of the other questions. Should it call their code, the link fails.
set(left_out "/study/(gclog/open_input|gclog/writer/|check|claims|sweep/|tune/|verify/|fit)[^.]*\\.cpp$")
list(FILTER sources EXCLUDE REGEX "${left_out}")
list(APPEND sources ${root}apps/playground/browser.cpp ${root}notebooks-export/report/report_data.cpp)

# The rest is what those include, each header with its source file.
set(pending ${sources})
set(seen ${sources})
while(pending)
  list(POP_FRONT pending path)
  file(STRINGS ${path} lines REGEX "^#include \".*\\.hpp\"")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE ".*\"(.*)\\.hpp\".*" "${root}\\1" stem "${line}")
    foreach(next ${stem}.hpp ${stem}.cpp)
      if(EXISTS ${next} AND NOT next IN_LIST seen AND NOT next MATCHES "${left_out}")
        list(APPEND seen ${next})
        list(APPEND pending ${next})
      endif()
    endforeach()
  endforeach()
endwhile()
list(FILTER seen INCLUDE REGEX "\\.cpp$")

add_executable(engine ${seen})
target_include_directories(engine PRIVATE ${root} ${NATIVE_BUILD})
target_include_directories(engine SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/include)
# The last two let Boost 1.74 and fmt 9 build with a much newer compiler and standard library.
target_compile_definitions(engine PRIVATE NDEBUG FMT_HEADER_ONLY BOOST_NO_CXX98_FUNCTION_BASE FMT_CONSTEVAL=)
target_compile_options(engine PRIVATE -O2 -fwasm-exceptions -ffp-contract=off)
target_precompile_headers(engine PRIVATE standard_library.hpp <algorithm> <chrono> <deque> <functional> <map> <memory> <optional> <variant>
                          <vector> <fmt/format.h>)
# Linking at -O2 would run wasm-opt, and conda-forge's is too old for its Emscripten.
target_link_options(engine PRIVATE -O1 -fwasm-exceptions --no-entry -sENVIRONMENT=worker -sMODULARIZE -sFILESYSTEM=0
                    -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=8MB -sEXPORTED_RUNTIME_METHODS=HEAPU8)

file(GLOB page_sources CONFIGURE_DEPENDS *.ts *.css *.html ${root}notebooks-export/web/*)
add_custom_command(
  OUTPUT playground.html
  # Below the project's package.json, a .js file would count as an ES module.
  COMMAND ${CMAKE_COMMAND} -E copy engine.js engine.cjs
  COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} ${root}cmake/bundle.mjs ${NODE_MODULES} . .
  COMMAND ${CMAKE_COMMAND} -E touch playground.html
  COMMAND ${CMAKE_COMMAND} -E copy playground.html ${NATIVE_BUILD}
  DEPENDS engine ${page_sources} ${root}cmake/bundle.mjs)
add_custom_target(page ALL DEPENDS playground.html)
