option(WEIGHBRIDGE_FUZZ "Build weighbridge-fuzz, and the core for it, with libFuzzer and sanitizers; needs Clang" OFF)

# The core tests feed it damaged files too.
target_sources(core-tests PRIVATE fuzz_target.cpp)

if(WEIGHBRIDGE_FUZZ)
  set(sanitizers -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
  target_compile_options(weighbridge-core PUBLIC ${sanitizers})
  target_link_options(weighbridge-core PUBLIC ${sanitizers})
  add_executable(weighbridge-fuzz fuzz_target.cpp)
  target_link_libraries(weighbridge-fuzz PRIVATE weighbridge-core -fsanitize=fuzzer)
endif()
