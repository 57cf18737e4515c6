find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(_native NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
target_link_libraries(_native PRIVATE ecotope ecotope_warnings)
set_target_properties(_native PROPERTIES INSTALL_RPATH "$ORIGIN/${CMAKE_INSTALL_LIBDIR}")

# The package's folder is the prefix of a whole installation.
if(NOT SKBUILD)
  set(on_request EXCLUDE_FROM_ALL COMPONENT python)
endif()
install(TARGETS _native DESTINATION . ${on_request})
install(DIRECTORY ecotope/ DESTINATION . ${on_request} PATTERN __pycache__ EXCLUDE)
set_target_properties(_native PROPERTIES UNITY_BUILD ON)
