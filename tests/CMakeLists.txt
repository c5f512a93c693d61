find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
set(CMAKE_AUTOMOC ON)

# A suite is one program, which saves linking; each of its files is one test class and one CTest test.
function(add_suite suite)
  file(GLOB sources CONFIGURE_DEPENDS ${suite}/*.cpp)
  add_executable(${suite}-tests ${sources})
  target_link_libraries(${suite}-tests PRIVATE test-support ${ARGN})
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    if(name MATCHES "_test$")
      add_test(NAME ${suite}.${name} COMMAND ${suite}-tests ${name})
      set_tests_properties(${suite}.${name} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen TIMEOUT 300)
    endif()
  endforeach()
endfunction()

# Tests are quicker to build than to run optimised; the library they test is optimised all the same.
add_compile_options(-O0)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test-support STATIC ${support})
target_link_libraries(test-support PUBLIC weighbridge-core Qt6::Test)
target_compile_definitions(test-support PRIVATE TEST_DATA_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/data"
  CLI_PROGRAM="$<TARGET_FILE:weighbridge-cli>")
set_source_files_properties(support/capped_run.cpp PROPERTIES
  COMPILE_DEFINITIONS IS_SANITIZED=$<BOOL:${WEIGHBRIDGE_SANITIZE}>)
target_precompile_headers(test-support PUBLIC <QTest> <filesystem> <random> <fmt/format.h> <nlohmann/json.hpp>)

find_package(hwy REQUIRED)
add_suite(core hwy::hwy)
add_suite(cli)
add_dependencies(cli-tests weighbridge-cli)
if(WEIGHBRIDGE_WINDOW)
  add_suite(ui weighbridge-ui)
  target_precompile_headers(ui-tests PRIVATE <QtWidgets>)
endif()
add_subdirectory(fuzz)
add_subdirectory(bench)
