option(WEIGHBRIDGE_FUZZ "Build weighbridge-fuzz; needs Clang and WEIGHBRIDGE_SANITIZE" OFF)

# The core tests feed it damaged files too.
target_sources(core-tests PRIVATE fuzz_target.cpp)

if(WEIGHBRIDGE_FUZZ)
  target_compile_options(weighbridge-core PRIVATE -fsanitize=fuzzer-no-link)
  add_executable(weighbridge-fuzz fuzz_target.cpp)
  target_link_libraries(weighbridge-fuzz PRIVATE weighbridge-core -fsanitize=fuzzer)
endif()
