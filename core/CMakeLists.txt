find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(weighbridge-core SHARED ${sources})
# The headers may change between minor versions, so the soname has both.
set_target_properties(weighbridge-core PROPERTIES OUTPUT_NAME weighbridge VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_include_directories(weighbridge-core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(weighbridge-core
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE Eigen3::Eigen hwy::hwy OpenSSL::Crypto PkgConfig::isal PkgConfig::re2 TBB::tbb ZLIB::ZLIB)
target_precompile_headers(weighbridge-core PRIVATE
  <algorithm> <filesystem> <functional> <mutex> <unordered_map> <fmt/format.h> <nlohmann/json.hpp>)

file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cpp)
set_source_files_properties(${kernels} PROPERTIES
  COMPILE_OPTIONS -O3 COMPILE_DEFINITIONS HWY_DISABLED_TARGETS=HWY_SSSE3 SKIP_PRECOMPILE_HEADERS ON)
