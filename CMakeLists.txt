cmake_minimum_required(VERSION 3.22)
project(jvmsim VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "A simulator of HotSpot's memory and class machinery")

option(JVMSIM_DEVELOP "Build the tests, benchmarks and tools too" OFF)
# It is decided when a build folder is made, so adding the tests to one does not compile everything again.
option(JVMSIM_WERROR "Treat warnings as errors" ${JVMSIM_DEVELOP})
option(JVMSIM_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(JVMSIM_FUZZ "Build the libFuzzer targets, with clang" OFF)
option(JVMSIM_INSTALL "Build the program by default, and give cmake --install its rules" ${PROJECT_IS_TOP_LEVEL})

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
if(fmt_VERSION VERSION_GREATER_EQUAL 11)
  # fmt::join has moved there from fmt/format.h.
  add_compile_options("SHELL:-include fmt/ranges.h")
endif()
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  # Inside a project that chose no build type, the simulator would be ten times slower.
  add_compile_options(-O2)
endif()
if(JVMSIM_WERROR)
  add_compile_options(-Werror)
endif()
if(JVMSIM_SANITIZE)
  # At -O2, the instrumented code takes far longer to compile than it saves in the tests.
  add_compile_options(-O1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
if(JVMSIM_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

include(cmake/Embed.cmake)
file(GLOB scenarios CONFIGURE_DEPENDS scenarios/*/*.json)
jvmsim_embed(scenarios ${scenarios})
file(GLOB_RECURSE handouts CONFIGURE_DEPENDS scenarios/workshop/*.md)
jvmsim_embed(workshop ${handouts})
file(GLOB replay CONFIGURE_DEPENDS study/verify/replay/*)
jvmsim_embed(replay ${replay})
jvmsim_embed(schema ${PROJECT_SOURCE_DIR}/scenarios/scenario.schema.json)
file(GLOB completion CONFIGURE_DEPENDS apps/cli/completion/*)
jvmsim_embed(completion ${completion})
include(cmake/Charts.cmake)

# One library for each layer. Each links only the layer below it. An installed one needs no header-only library.
function(jvmsim_layer name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> PRIVATE ${PROJECT_BINARY_DIR})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

jvmsim_layer(jvmsim_sim sim $<BUILD_INTERFACE:Boost::headers>)
jvmsim_layer(jvmsim_models models jvmsim_sim fmt::fmt)
jvmsim_layer(jvmsim_study study jvmsim_models $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> $<BUILD_INTERFACE:Eigen3::Eigen>
             PkgConfig::re2
             ${minizip_LINK_LIBRARIES} ZLIB::ZLIB)
jvmsim_layer(jvmsim_export notebooks-export jvmsim_study)

# Most of the build's time would otherwise go into parsing these.
set(common_headers <algorithm> <chrono> <deque> <functional> <map> <memory> <optional> <variant> <vector> <fmt/format.h>)
target_precompile_headers(jvmsim_models PRIVATE ${common_headers})
target_precompile_headers(jvmsim_study PRIVATE ${common_headers})
# Unoptimised, a precompiled fmt 9 leaves __OPTIMIZE__ defined, and Eigen's intrinsics then fail to compile.
set_source_files_properties(study/fit/least_squares.cpp study/sweep/sensitivity.cpp study/verify/cost_fit.cpp
                            PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# Threads and child processes, which a browser does not have.
jvmsim_layer(jvmsim_native apps/native jvmsim_export Threads::Threads)

file(GLOB cli_sources CONFIGURE_DEPENDS apps/cli/*.cpp)
add_executable(jvmsim ${cli_sources})
target_link_libraries(jvmsim PRIVATE jvmsim_native CLI11::CLI11)
target_compile_definitions(jvmsim PRIVATE JVMSIM_VERSION="${PROJECT_VERSION}")
target_include_directories(jvmsim PRIVATE ${PROJECT_BINARY_DIR})

# The public API, for other projects. They see none of the layers' headers.
add_library(jvmsim_library STATIC apps/library/jvmsim.cpp)
add_library(jvmsim::jvmsim ALIAS jvmsim_library)
set_target_properties(jvmsim_library PROPERTIES EXPORT_NAME jvmsim)
target_include_directories(jvmsim_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/apps/library/include>)
target_link_libraries(jvmsim_library PUBLIC Threads::Threads PRIVATE jvmsim_export)
target_compile_features(jvmsim_library PUBLIC cxx_std_20)
target_compile_definitions(jvmsim_library PRIVATE JVMSIM_VERSION="${PROJECT_VERSION}")

if(JVMSIM_INSTALL)
  include(cmake/Install.cmake)
else()
  set_target_properties(jvmsim jvmsim_native PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(PROJECT_IS_TOP_LEVEL AND JVMSIM_CHARTS)
  include(cmake/Playground.cmake)
endif()

if(JVMSIM_DEVELOP OR JVMSIM_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
if(JVMSIM_DEVELOP)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(tools)
  add_subdirectory(bench)
endif()
