find_package(Qt6 6.4 REQUIRED COMPONENTS DBus Widgets Svg PrintSupport)
find_package(QCustomPlotQt6 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(weighbridge-ui STATIC ${sources})
set_target_properties(weighbridge-ui PROPERTIES AUTOMOC ON)
target_link_libraries(weighbridge-ui
  PUBLIC weighbridge-core Qt6::DBus Qt6::Widgets
  PRIVATE Qt6::Svg Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6)
target_compile_definitions(weighbridge-ui PRIVATE QCUSTOMPLOT_USE_LIBRARY)
target_precompile_headers(weighbridge-ui PRIVATE <QtWidgets> <filesystem> <fmt/format.h> <nlohmann/json.hpp>)

set(resources "${PROJECT_SOURCE_DIR}/resources")
file(GLOB embedded CONFIGURE_DEPENDS "${resources}/*.css" "${resources}/*.qss" "${resources}/icons/*" "${resources}/example/*/*")
qt_add_resources(weighbridge-ui embedded PREFIX / BASE "${resources}" FILES ${embedded})
file(GLOB manual CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*.md" "${PROJECT_SOURCE_DIR}/docs/images/*")
qt_add_resources(weighbridge-ui manual PREFIX / BASE "${PROJECT_SOURCE_DIR}" FILES ${manual})
