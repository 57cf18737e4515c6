cmake_minimum_required(VERSION 3.25)
project(ecotope VERSION 0.1.0 LANGUAGES C CXX)

include(CheckLanguage)
include(GNUInstallDirs)

check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  set(cuda_found ON)
endif()
option(ECOTOPE_CUDA "Build the CUDA backend" ${cuda_found})
option(ECOTOPE_PYTHON "Build the Python package" OFF)
option(ECOTOPE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
set(ECOTOPE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/dependencies.cmake)
include(cmake/kernels.cmake)
include(cmake/embed.cmake)

if(ECOTOPE_SANITIZE)
  # Instrumented kernels take minutes each to optimise fully.
  set(cpu_options -O1)
  set(scheduling_options)
  add_compile_options(-fsanitize=${ECOTOPE_SANITIZE} -fno-sanitize-recover=all -O1 -g1)
  add_link_options(-fsanitize=${ECOTOPE_SANITIZE})
endif()

file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS host/*.cpp kernels/cpu/*.cpp)
list(FILTER host_sources EXCLUDE REGEX "/host/(cli|python|cluster/mpi)/[^/]*$")
add_library(ecotope SHARED ${host_sources})
add_library(ecotope::ecotope ALIAS ecotope)
# Each folder compiles as one unit: the libraries' headers take most of a file's time.
set_target_properties(ecotope PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS host_sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME group)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()
set_source_files_properties(host/problems/user_header.cpp PROPERTIES
  COMPILE_DEFINITIONS "${header_definitions}")
target_compile_features(ecotope PUBLIC cxx_std_20)
target_include_directories(ecotope PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/ecotope>)
target_compile_definitions(ecotope PUBLIC ${backend_definitions}
  PRIVATE ECOTOPE_VERSION="${PROJECT_VERSION}")
target_compile_options(ecotope PUBLIC ${same_bits_options} PRIVATE -fno-semantic-interposition)
target_link_libraries(ecotope PUBLIC Eigen3::Eigen
  PRIVATE ecotope_warnings nlohmann_json::nlohmann_json fmt::fmt ecotope_minizip ecotope_csv
          ecotope_xxhash Threads::Threads ${CMAKE_DL_LIBS})

ecotope_add_kernels(ecotope
  kernels/archive.cpp kernels/changes.cpp kernels/cma.cpp kernels/competition.cpp kernels/gp/fit.cpp
  kernels/gp/search.cpp kernels/neighbours.cpp
  kernels/outside.cpp kernels/population.cpp kernels/progress.cpp kernels/swarms/methods.cpp kernels/variation.cpp problems/list.cpp)
file(GLOB page_sources CONFIGURE_DEPENDS host/report/page/*)
ecotope_embed(ecotope ${page_sources})

if(ECOTOPE_CUDA)
  add_library(ecotope_cuda OBJECT kernels/cuda/cuda_device.cpp kernels/cuda/nvrtc.cpp
    kernels/cuda/bulk.cu)
  target_include_directories(ecotope_cuda PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(ecotope_cuda PRIVATE ecotope_warnings fmt::fmt CUDA::toolkit)
  target_sources(ecotope PRIVATE $<TARGET_OBJECTS:ecotope_cuda>)
  target_link_libraries(ecotope PRIVATE CUDA::cudart_static)
  # Where NVRTC is looked for.
  set_target_properties(ecotope PROPERTIES BUILD_RPATH ${CUDAToolkit_LIBRARY_DIR}
    INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR})
else()
  target_sources(ecotope PRIVATE kernels/cuda/absent.cpp)
endif()

file(GLOB cli_sources CONFIGURE_DEPENDS host/cli/*.cpp)
add_executable(ecotope_cli ${cli_sources})
set_target_properties(ecotope_cli PROPERTIES OUTPUT_NAME ecotope UNITY_BUILD ON
  INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
target_link_libraries(ecotope_cli PRIVATE ecotope ecotope_warnings CLI11::CLI11 fmt::fmt)

include(cmake/install.cmake)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
  add_library(ecotope_mpi MODULE host/cluster/mpi/module.cpp)
  set_target_properties(ecotope_mpi PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})
  target_include_directories(ecotope_mpi PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(ecotope_mpi PRIVATE MPI::MPI_CXX ecotope_warnings)
  add_dependencies(ecotope_cli ecotope_mpi)
  install(TARGETS ecotope_mpi DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()

if(ECOTOPE_PYTHON)
  add_subdirectory(host/python)
endif()

if(ECOTOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
