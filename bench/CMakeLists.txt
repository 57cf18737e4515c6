# Programs that the studies run.
add_custom_target(ecotope_bench DEPENDS ecotope_cli)
foreach(name time_centroids time_neighbours time_processes time_suggestion)
  add_executable(ecotope_${name} EXCLUDE_FROM_ALL ${name}.cpp)
  set_target_properties(ecotope_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(ecotope_${name} PRIVATE ecotope ecotope_warnings Threads::Threads)
  add_dependencies(ecotope_bench ecotope_${name})
endforeach()
if(ECOTOPE_WITH_X86 IN_LIST backend_definitions)
  # For nanoflann.
  target_compile_options(ecotope_time_neighbours PRIVATE -mavx2 -mfma)
endif()
