include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ecotope)

# A wheel would hold a copy for each link.
if(NOT SKBUILD)
  set_target_properties(ecotope PROPERTIES VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()

# The library finds its headers and examples from its own place, so the build has the same layout.
set(headers ${CMAKE_INSTALL_INCLUDEDIR}/ecotope)
set(examples ${CMAKE_INSTALL_DATADIR}/ecotope/examples)
cmake_path(RELATIVE_PATH headers BASE_DIRECTORY ${CMAKE_INSTALL_LIBDIR} OUTPUT_VARIABLE to_headers)
cmake_path(RELATIVE_PATH examples BASE_DIRECTORY ${CMAKE_INSTALL_LIBDIR} OUTPUT_VARIABLE to_examples)
set_source_files_properties(host/system.cpp PROPERTIES COMPILE_DEFINITIONS
  "ECOTOPE_HEADERS_FROM_LIBRARY=\"${to_headers}\";ECOTOPE_EXAMPLES_FROM_LIBRARY=\"${to_examples}\"")
set_target_properties(ecotope PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})
foreach(link ${headers}/host ${headers}/kernels ${headers}/problems ${examples})
  cmake_path(GET link PARENT_PATH parent)
  cmake_path(GET link FILENAME name)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${name} ${PROJECT_BINARY_DIR}/${link} SYMBOLIC)
endforeach()

install(TARGETS ecotope EXPORT ecotope)
install(TARGETS ecotope_cli)
install(DIRECTORY host kernels problems DESTINATION ${headers}
  FILES_MATCHING PATTERN *.hpp PATTERN *.cuh PATTERN cli EXCLUDE PATTERN python EXCLUDE)
install(FILES ecotope.hpp DESTINATION ${headers})
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/ecotope)
install(EXPORT ecotope NAMESPACE ecotope:: FILE ecotope-targets.cmake DESTINATION ${package_folder})

file(CONFIGURE OUTPUT ecotope-config.cmake @ONLY CONTENT [[
include(CMakeFindDependencyMacro)
find_dependency(Eigen3)
include(${CMAKE_CURRENT_LIST_DIR}/ecotope-targets.cmake)
]])
write_basic_package_version_file(ecotope-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/ecotope-config.cmake
  ${PROJECT_BINARY_DIR}/ecotope-config-version.cmake DESTINATION ${package_folder})
