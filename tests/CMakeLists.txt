find_package(doctest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(jvmsim_tests ${sources})
target_link_libraries(jvmsim_tests PRIVATE jvmsim_native jvmsim_library doctest::doctest)
target_compile_definitions(jvmsim_tests PRIVATE JVMSIM_ROOT="${PROJECT_SOURCE_DIR}")
# The tests' own code is not worth the time to optimise.
target_compile_options(jvmsim_tests PRIVATE -O0)

# For the linter's sake. scripts/test-package builds it as other projects do.
add_executable(jvmsim_example ../apps/library/example/metaspace_size.cpp)
target_link_libraries(jvmsim_example PRIVATE jvmsim::jvmsim)

file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM name)
  add_test(NAME ${name} COMMAND jvmsim_tests --source-file=*/${suite})
  set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 ")
endforeach()

file(GLOB suites CONFIGURE_DEPENDS *_test.py)
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM name)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${suite})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT JVMSIM=$<TARGET_FILE:jvmsim>)
endforeach()

# These drive Chromium, with the packages that scripts/from-npm installs.
file(GLOB suites CONFIGURE_DEPENDS *_test.mjs)
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM name)
  add_test(NAME ${name} COMMAND ${JVMSIM_NODE} ${suite})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT JVMSIM=$<TARGET_FILE:jvmsim>)
endforeach()

add_test(NAME scenarios COMMAND jvmsim check ${PROJECT_SOURCE_DIR}/scenarios)

if(JVMSIM_SANITIZE)
  # Their time goes into other programs, or into commands that the other tests run too.
  set_tests_properties(docs_test layout_test notebook_test report_test tomcat_test PROPERTIES DISABLED ON)
endif()
