find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets)

add_executable(weighbridge main.cpp)
target_link_libraries(weighbridge PRIVATE weighbridge-ui)
target_compile_definitions(weighbridge PRIVATE WEIGHBRIDGE_VERSION="${PROJECT_VERSION}")
