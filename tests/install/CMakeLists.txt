# Installs into a prefix of its own, runs the installed programs, and builds a program against the installed library.
set(prefix "${CMAKE_CURRENT_BINARY_DIR}/prefix")
set(model "${PROJECT_SOURCE_DIR}/resources/example/base")

add_test(NAME install.files COMMAND "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}" --prefix "${prefix}")
set_tests_properties(install.files PROPERTIES FIXTURES_SETUP installed)

add_test(NAME install.cli COMMAND "${prefix}/${CMAKE_INSTALL_BINDIR}/weighbridge-cli" diff "${model}" "${model}")
add_test(NAME install.package COMMAND "${CMAKE_CTEST_COMMAND}"
  --build-and-test "${CMAKE_CURRENT_SOURCE_DIR}/example" "${CMAKE_CURRENT_BINARY_DIR}/example"
  --build-generator "${CMAKE_GENERATOR}"
  --build-options "-DCMAKE_PREFIX_PATH=${prefix}" "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}"
    "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}"
  --test-command sparsity "${model}")
set_tests_properties(install.package PROPERTIES PASS_REGULAR_EXPRESSION "model.norm.weight: 0% zeros")
add_test(NAME install.completion COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/completion_test.sh" "${prefix}")
set_tests_properties(install.cli install.completion install.package PROPERTIES FIXTURES_REQUIRED installed)

if(WEIGHBRIDGE_WINDOW)
  add_test(NAME install.window COMMAND "${prefix}/${CMAKE_INSTALL_BINDIR}/weighbridge" --version)
  set_tests_properties(install.window PROPERTIES FIXTURES_REQUIRED installed ENVIRONMENT QT_QPA_PLATFORM=offscreen)
endif()

# Never built; it gives the linter the example's compiler options.
add_library(example-options OBJECT EXCLUDE_FROM_ALL example/sparsity.cpp)
target_link_libraries(example-options PRIVATE weighbridge-core)
