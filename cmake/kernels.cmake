# Compiles kernel families once for each backend, with the flags that keep their results equal.
set(same_bits_options
  $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--prec-div=true;--prec-sqrt=true;--ftz=false>"
  $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-ffp-contract=off>)

add_library(ecotope_warnings INTERFACE IMPORTED)
target_compile_options(ecotope_warnings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>")

# Unoptimised builds too must inline all kernel code: see ECOTOPE_FN.
set(cpu_options -O3 -fno-math-errno -fno-trapping-math)

set(backends scalar)
set(backend_definitions)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND backends avx2 avx512)
  list(APPEND backend_definitions ECOTOPE_WITH_X86)
  set(avx2_options -DECOTOPE_CPU_LANES -mavx2 -mfma)
  set(avx512_options ${avx2_options} -mavx512f -mavx512dq -mavx512vl -mavx512bw)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # Interleaves independent chains of vector instructions.
  set(scheduling_options -fschedule-insns -fsched-pressure)
endif()

# The same, for users' headers.
set(header_definitions)
foreach(backend scalar avx2 avx512)
  string(TOUPPER ${backend} name)
  string(JOIN " " options -DECOTOPE_BACKEND=${backend} -ffp-contract=off ${cpu_options}
    ${${backend}_options})
  list(APPEND header_definitions "ECOTOPE_${name}_OPTIONS=\"${options}\"")
endforeach()

if(ECOTOPE_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # Machine code for the H100, and PTX that the driver compiles for any GPU since Turing.
    set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90-real)
  endif()
  enable_language(CUDA)
  if(CMAKE_VERSION VERSION_LESS 3.25.2)
    # Debian 12's CMake looks for a library that CUDA 13 lacks.
    add_library(CUDA::nvToolsExt INTERFACE IMPORTED)
    # It does not know that nvcc has C++20.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  endif()
  find_package(CUDAToolkit 12.8 REQUIRED)
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  set(CMAKE_CUDA_STANDARD 20)
  list(APPEND backends gpu)
  list(APPEND backend_definitions ECOTOPE_WITH_CUDA)
  # Uncompressed, so that tests/check_objects.sh can read the PTX.
  set(gpu_options -Xptxas=--warn-on-spills --no-compress)
endif()

function(ecotope_add_kernels target)
  foreach(backend IN LISTS backends)
    set(sources ${ARGN})
    set(options ${${backend}_options})
    if(backend STREQUAL gpu)
      # A source file has one language, so nvcc gets it through a file that includes it.
      set(sources)
      foreach(source IN LISTS ARGN)
        set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/gpu/${source}.cu)
        file(CONFIGURE OUTPUT ${wrapper}
          CONTENT "#include \"${CMAKE_CURRENT_SOURCE_DIR}/${source}\"\n")
        list(APPEND sources ${wrapper})
      endforeach()
    else()
      list(APPEND options ${cpu_options} -Wdouble-promotion)
      if(NOT backend STREQUAL scalar)
        list(APPEND options ${scheduling_options})
      endif()
    endif()
    add_library(${target}_${backend} OBJECT ${sources})
    target_include_directories(${target}_${backend} PRIVATE ${PROJECT_SOURCE_DIR})
    target_compile_definitions(${target}_${backend} PRIVATE ECOTOPE_BACKEND=${backend})
    target_compile_options(${target}_${backend} PRIVATE ${same_bits_options} ${options})
    target_link_libraries(${target}_${backend} PRIVATE ecotope_warnings)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_${backend}>)
  endforeach()
endfunction()
