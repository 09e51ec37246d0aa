# libskerry, and the files by which other builds find it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(skerry_library SHARED ${sources})
target_link_libraries(skerry_library PRIVATE skerry_exchange skerry_codecs)
target_include_directories(skerry_library INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# The pool's threads never end, so the code that they run must not be unloaded.
target_link_options(skerry_library PRIVATE LINKER:-z,nodelete
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(skerry_library PROPERTIES OUTPUT_NAME skerry EXPORT_NAME skerry
                      VERSION ${PROJECT_VERSION} SOVERSION 0
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                      PUBLIC_HEADER ${PROJECT_SOURCE_DIR}/api/skerry.h)

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/skerry)
install(TARGETS skerry_library EXPORT skerry)
install(EXPORT skerry NAMESPACE skerry:: FILE skerry-config.cmake DESTINATION ${cmake_folder})
write_basic_package_version_file(skerry-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/skerry-config-version.cmake DESTINATION ${cmake_folder})

file(RELATIVE_PATH pkgconfig_to_prefix /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
configure_file(skerry.pc.in skerry.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/skerry.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
