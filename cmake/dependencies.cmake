# Each library is the system's copy if there is one, and otherwise a pinned release.
include(FetchContent)
find_package(Threads REQUIRED)

function(ecotope_require name repository tag)
  FetchContent_Declare(${name} URL ${repository}/archive/${tag}.tar.gz SYSTEM ${ARGN})
  FetchContent_MakeAvailable(${name})
endfunction()

# A small C library without a CMake package, as the target ecotope_${name}.
function(ecotope_require_c name repository tag)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "HEADER;FOLDER" "SOURCES")
  find_path(${name}_INCLUDE_DIR ${arg_HEADER} PATH_SUFFIXES ${name})
  find_library(${name}_LIBRARY ${name})
  if(${name}_INCLUDE_DIR AND ${name}_LIBRARY)
    add_library(ecotope_${name} INTERFACE IMPORTED)
    target_include_directories(ecotope_${name} INTERFACE ${${name}_INCLUDE_DIR})
    target_link_libraries(ecotope_${name} INTERFACE ${${name}_LIBRARY})
    return()
  endif()
  ecotope_require(${name} ${repository} ${tag} SOURCE_SUBDIR sources-only)
  FetchContent_GetProperties(${name} SOURCE_DIR root)
  list(TRANSFORM arg_SOURCES PREPEND ${root}/)
  file(GLOB sources ${arg_SOURCES})
  add_library(ecotope_${name} STATIC ${sources})
  target_include_directories(ecotope_${name} SYSTEM PUBLIC ${root} ${root}/${arg_FOLDER})
endfunction()

set(FMT_INSTALL OFF)
set(INSTALL_GTEST OFF)
set(EIGEN_BUILD_DOC OFF)
set(BUILD_TESTING OFF)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)

ecotope_require(Eigen3 https://gitlab.com/libeigen/eigen/- 3.4.0/eigen-3.4.0
  FIND_PACKAGE_ARGS GLOBAL)
ecotope_require(nlohmann_json https://github.com/nlohmann/json v3.11.2 FIND_PACKAGE_ARGS 3.11)
ecotope_require(CLI11 https://github.com/CLIUtils/CLI11 v2.1.2 FIND_PACKAGE_ARGS 2)
ecotope_require(fmt https://github.com/fmtlib/fmt 9.1.0 FIND_PACKAGE_ARGS 9)
ecotope_require_c(csv https://github.com/rgamble/libcsv b1d5212831842ee5869d99bc208a21837e4037d5
  HEADER csv.h SOURCES libcsv.c)
ecotope_require_c(xxhash https://github.com/Cyan4973/xxHash v0.8.1
  HEADER xxhash.h SOURCES xxhash.c)
ecotope_require_c(minizip https://github.com/madler/zlib v1.3.1
  HEADER unzip.h FOLDER contrib/minizip
  SOURCES adler32.c crc32.c deflate.c inf*.c trees.c zutil.c
          contrib/minizip/ioapi.c contrib/minizip/unzip.c contrib/minizip/zip.c)
if(ECOTOPE_TESTS)
  ecotope_require(GTest https://github.com/google/googletest release-1.12.1 FIND_PACKAGE_ARGS)
endif()
