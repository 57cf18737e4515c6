include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ecotope)

install(TARGETS ecotope EXPORT ecotope)
install(TARGETS ecotope_cli)
install(DIRECTORY host kernels problems DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ecotope
  FILES_MATCHING PATTERN *.hpp PATTERN *.cuh PATTERN cli EXCLUDE)
install(FILES ecotope.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ecotope)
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
