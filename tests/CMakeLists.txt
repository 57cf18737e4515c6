file(GLOB test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(ecotope_tests ${test_sources} support/checking_device.cpp support/fed.cpp
  support/fixtures.cpp support/gp_oracle.cpp support/small_configs.cpp)
ecotope_add_kernels(ecotope_tests support/probes.cpp)
target_link_libraries(ecotope_tests PRIVATE ecotope ecotope_warnings fmt::fmt GTest::gmock_main)
# Barely optimised tests build much faster, and the work is in the library.
target_compile_options(ecotope_tests PRIVATE -Og)
set_target_properties(ecotope_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 13)
set_source_files_properties(robots_test.cpp PROPERTIES COMPILE_DEFINITIONS ECOTOPE_BACKEND=scalar)
foreach(shard RANGE 3)
  add_test(NAME library_${shard} COMMAND ecotope_tests --gtest_brief=1
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(library_${shard} PROPERTIES
    ENVIRONMENT "GTEST_TOTAL_SHARDS=4;GTEST_SHARD_INDEX=${shard}")
endforeach()

foreach(backend IN LISTS backends)
  if(NOT backend STREQUAL scalar)
    add_test(NAME objects_${backend} COMMAND_EXPAND_LISTS
      COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/check_objects.sh ${backend}
              $<TARGET_OBJECTS:ecotope_${backend}>)
  endif()
endforeach()

if(ECOTOPE_CUDA)
  add_executable(ecotope_nvrtc_test nvrtc/problems_test.cpp)
  target_link_libraries(ecotope_nvrtc_test PRIVATE ecotope ecotope_warnings GTest::gtest_main)
  add_test(NAME nvrtc COMMAND ecotope_nvrtc_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endif()
