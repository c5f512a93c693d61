find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(weighbridge-cli ${sources})
target_link_libraries(weighbridge-cli PRIVATE weighbridge-core CLI11::CLI11 Threads::Threads)
target_precompile_headers(weighbridge-cli PRIVATE <filesystem> <functional> <fmt/format.h> <nlohmann/json.hpp>)
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_DEFINITIONS WEIGHBRIDGE_VERSION="${PROJECT_VERSION}")
