foreach(tool accuracy fit_costs whatif_tables)
  add_executable(${tool} ${tool}.cpp)
  target_link_libraries(${tool} PRIVATE jvmsim_native)
endforeach()
