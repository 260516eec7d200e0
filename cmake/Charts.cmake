# Bundles the reports' scripts with the pinned chart libraries, and embeds them as embedded/charts.inc.
# Without npm or its registry, that file is empty: the program then works, and refuses only what needs charts.

option(JVMSIM_CHARTS "Build in the charts of --html, --notebook and --picture, whose libraries come from npm"
       ${JVMSIM_INSTALL})
set(JVMSIM_NODE_MODULES "" CACHE PATH "A node_modules folder from `npm ci`, for building without a network")

if(NOT JVMSIM_CHARTS)
  jvmsim_embed(charts)
  return()
endif()

# Sets `problem` in the caller if it fails.
function(jvmsim_install_libraries folder)
  file(SHA256 ${PROJECT_SOURCE_DIR}/package-lock.json lock)
  if(EXISTS ${folder}/node_modules/${lock})
    return()
  endif()
  find_program(JVMSIM_NPM npm)
  if(NOT JVMSIM_NPM)
    set(problem "npm was not found." PARENT_SCOPE)
    return()
  endif()
  message(STATUS "Installing the chart libraries with npm")
  file(COPY ${PROJECT_SOURCE_DIR}/package.json ${PROJECT_SOURCE_DIR}/package-lock.json DESTINATION ${folder})
  execute_process(
    COMMAND ${JVMSIM_NPM} ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error
            --fetch-retries=1 --fetch-retry-mintimeout=1000 --fetch-timeout=30000
    WORKING_DIRECTORY ${folder} TIMEOUT 180 RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE errors)
  if(status EQUAL 0)
    file(TOUCH ${folder}/node_modules/${lock})
  else()
    string(SUBSTRING "${errors}" 0 300 errors)
    set(problem "`npm ci` failed (${status}):\n${errors}" PARENT_SCOPE)
  endif()
endfunction()

set(problem "")
set(charts ${PROJECT_BINARY_DIR}/charts)
set(node_modules "${JVMSIM_NODE_MODULES}")
if(NOT node_modules)
  jvmsim_install_libraries(${charts})
  set(node_modules ${charts}/node_modules)
endif()
find_program(JVMSIM_NODE NAMES node nodejs)
if(NOT problem)
  execute_process(COMMAND ${JVMSIM_NODE} ${PROJECT_SOURCE_DIR}/cmake/bundle.mjs ${node_modules} ${charts}
                  RESULT_VARIABLE status ERROR_VARIABLE errors)
  if(NOT status EQUAL 0)
    set(problem "Bundling them with Node.js failed (${status}):\n${errors}")
  endif()
endif()

file(GLOB web_sources CONFIGURE_DEPENDS notebooks-export/web/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${web_sources} cmake/bundle.mjs package-lock.json)
if(NOT problem)
  jvmsim_embed(charts ${charts}/page.js ${charts}/draw.js ${charts}/style.css)
else()
  jvmsim_embed(charts)
  message(WARNING "The chart libraries are missing, so this jvmsim will refuse --html, --notebook and --picture. "
                  "All else will work. To add them, run cmake again once npm can reach a registry. ${problem}")
endif()
