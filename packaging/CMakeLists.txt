include(CMakePackageConfigHelpers)

function(install_manual page component)
  set(packed "${CMAKE_CURRENT_BINARY_DIR}/${page}.gz")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
  execute_process(COMMAND gzip -9nc "${CMAKE_CURRENT_SOURCE_DIR}/${page}" OUTPUT_FILE "${packed}" COMMAND_ERROR_IS_FATAL ANY)
  install(FILES "${packed}" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1" COMPONENT ${component})
endfunction()

set_target_properties(weighbridge-core PROPERTIES EXPORT_NAME Core)
target_compile_features(weighbridge-core PUBLIC cxx_std_20)
install(TARGETS weighbridge-core EXPORT WeighbridgeTargets
  LIBRARY COMPONENT cli NAMELINK_COMPONENT dev
  INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/weighbridge")
install(TARGETS weighbridge-cli COMPONENT cli)
install_manual(weighbridge-cli.1 cli)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs/" DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/weighbridge-cli" COMPONENT cli
  PATTERN "*.sh" EXCLUDE)
install(FILES completion.bash DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions"
  RENAME weighbridge-cli COMPONENT cli)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Weighbridge")
write_basic_package_version_file(WeighbridgeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/core" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/weighbridge" COMPONENT dev
  FILES_MATCHING PATTERN "*.h" PATTERN "*_inl.h" EXCLUDE)
install(EXPORT WeighbridgeTargets NAMESPACE Weighbridge:: DESTINATION "${package_folder}" COMPONENT dev)
install(FILES WeighbridgeConfig.cmake "${CMAKE_CURRENT_BINARY_DIR}/WeighbridgeConfigVersion.cmake"
  DESTINATION "${package_folder}" COMPONENT dev)

if(WEIGHBRIDGE_WINDOW)
  set(id org.weighbridge.Weighbridge)
  install(TARGETS weighbridge COMPONENT window)
  install_manual(weighbridge.1 window)
  install(FILES ${id}.desktop DESTINATION "${CMAKE_INSTALL_DATADIR}/applications" COMPONENT window)
  install(FILES ${id}.metainfo.xml DESTINATION "${CMAKE_INSTALL_DATADIR}/metainfo" COMPONENT window)
  install(FILES ${id}.xml DESTINATION "${CMAKE_INSTALL_DATADIR}/mime/packages" COMPONENT window)
  install(FILES "${PROJECT_SOURCE_DIR}/resources/icons/weighbridge.svg" RENAME ${id}.svg
    DESTINATION "${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps" COMPONENT window)
endif()

# Three Debian packages, so that a server takes the command line without Qt; the tarball has everything.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME weighbridge)
set(CPACK_PACKAGE_CONTACT "The Weighbridge project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_CLI_DESCRIPTION "The command line and the core library. Needs no display.")
set(CPACK_DEBIAN_WINDOW_PACKAGE_NAME weighbridge)
set(CPACK_DEBIAN_WINDOW_DESCRIPTION "The desktop application.")
# Qt loads the platform and SVG plugins at run time, so the linker's list does not have them.
set(CPACK_DEBIAN_WINDOW_PACKAGE_DEPENDS "weighbridge-cli (= ${PROJECT_VERSION}), qt6-qpa-plugins, libqt6svg6")
set(CPACK_DEBIAN_WINDOW_PACKAGE_RECOMMENDS "fonts-dejavu-core, qt6-wayland")
set(CPACK_DEBIAN_DEV_DESCRIPTION "Headers and CMake files for the core library.")
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS "weighbridge-cli (= ${PROJECT_VERSION}), libfmt-dev, nlohmann-json3-dev")
include(CPack)
