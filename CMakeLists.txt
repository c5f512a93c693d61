cmake_minimum_required(VERSION 3.22)
project(Weighbridge VERSION 0.1.0 DESCRIPTION "Inspect, compare and convert model checkpoints" LANGUAGES CXX)

option(WEIGHBRIDGE_WINDOW "Build the window; without it only the tests need Qt" ON)
option(WEIGHBRIDGE_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
option(BUILD_TESTING "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# The hot loops are vectorised by hand or ask for -O3 themselves; elsewhere it only slows the build.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 reports overlapping copies inside std::string's operator+ that cannot happen.
  add_compile_options(-Wno-restrict -fno-semantic-interposition)
endif()
if(WEIGHBRIDGE_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()

include(GNUInstallDirs)
file(RELATIVE_PATH library_from_programs "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set(CMAKE_INSTALL_RPATH "$ORIGIN/${library_from_programs}")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME cli)

add_subdirectory(core)
add_subdirectory(app/cli)
if(WEIGHBRIDGE_WINDOW)
  add_subdirectory(ui)
  add_subdirectory(app/gui)
endif()
add_subdirectory(packaging)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(tests/install)
endif()
