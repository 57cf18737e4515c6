# Times the k-NN search beside nanoflann. bench/neighbours.py runs it.
add_executable(ecotope_time_neighbours time_neighbours.cpp)
set_target_properties(ecotope_time_neighbours PROPERTIES EXCLUDE_FROM_ALL ON
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(ecotope_time_neighbours PRIVATE ecotope ecotope_warnings Threads::Threads)
if(ECOTOPE_WITH_X86 IN_LIST backend_definitions)
  target_compile_options(ecotope_time_neighbours PRIVATE -mavx2 -mfma)
endif()
