cmake_minimum_required(VERSION 3.22)
project(jvmsim VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "A simulator of HotSpot's memory and class machinery")

option(JVMSIM_DEVELOP "Build the tests, benchmarks and tools too, with warnings as errors" OFF)
option(JVMSIM_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Libraries.cmake)

# Fused multiply-adds round differently, and a run must give the same bytes on every machine.
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # g++ 12 raises these two inside std::string and Boost, wrongly.
  add_compile_options(-Wno-restrict -Wno-stringop-overread)
endif()
if(JVMSIM_DEVELOP)
  add_compile_options(-Werror)
endif()
if(JVMSIM_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/Embed.cmake)
file(GLOB_RECURSE scenarios CONFIGURE_DEPENDS scenarios/*.json)
jvmsim_embed(scenarios ${scenarios})
file(GLOB_RECURSE handouts CONFIGURE_DEPENDS scenarios/workshop/*.md)
jvmsim_embed(workshop ${handouts})
file(GLOB replay CONFIGURE_DEPENDS study/verify/replay/*)
jvmsim_embed(replay ${replay})
include(cmake/Charts.cmake)

# One library for each layer. Each links only the layer below it.
function(jvmsim_layer name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR} PRIVATE ${PROJECT_BINARY_DIR})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

jvmsim_layer(jvmsim_sim sim Boost::headers)
jvmsim_layer(jvmsim_models models jvmsim_sim fmt::fmt)
jvmsim_layer(jvmsim_study study jvmsim_models nlohmann_json::nlohmann_json Eigen3::Eigen PkgConfig::re2
             ${minizip_LINK_LIBRARIES} ZLIB::ZLIB)
jvmsim_layer(jvmsim_export notebooks-export jvmsim_study)

# Most of the build's time would otherwise go into parsing these.
set(common_headers <algorithm> <chrono> <deque> <functional> <map> <memory> <optional> <variant> <vector> <fmt/format.h>)
target_precompile_headers(jvmsim_models PRIVATE ${common_headers})
target_precompile_headers(jvmsim_study PRIVATE ${common_headers})

# Threads and child processes, which a browser does not have.
jvmsim_layer(jvmsim_native apps/native jvmsim_export Threads::Threads)

file(GLOB cli_sources CONFIGURE_DEPENDS apps/cli/*.cpp)
add_executable(jvmsim ${cli_sources})
target_link_libraries(jvmsim PRIVATE jvmsim_native CLI11::CLI11)
target_compile_definitions(jvmsim PRIVATE JVMSIM_VERSION="${PROJECT_VERSION}")
install(TARGETS jvmsim)

if(PROJECT_IS_TOP_LEVEL AND JVMSIM_CHARTS)
  include(cmake/Playground.cmake)
endif()

if(JVMSIM_DEVELOP)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(tools)
  add_subdirectory(bench)
endif()
