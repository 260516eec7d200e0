# A project that uses jvmsim: an installed one or, with -DJVMSIM_GIT_URL=..., one that it fetches and builds.
cmake_minimum_required(VERSION 3.22)
project(metaspace_size LANGUAGES CXX)

if(JVMSIM_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(jvmsim GIT_REPOSITORY ${JVMSIM_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(jvmsim)
else()
  find_package(jvmsim 0.1 REQUIRED)
endif()

add_executable(metaspace_size metaspace_size.cpp)
target_link_libraries(metaspace_size PRIVATE jvmsim::jvmsim)
