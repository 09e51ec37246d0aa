pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.73)

file(GLOB page_files CONFIGURE_DEPENDS page/*)
add_custom_command(
  OUTPUT page_files.c
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=page_files.c "-DFILES=${page_files}"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_page.cmake
  DEPENDS embed_page.cmake ${page_files}
  COMMENT "Embedding the page"
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(skerry ${sources} ${CMAKE_CURRENT_BINARY_DIR}/page_files.c)
target_link_libraries(skerry PRIVATE skerry_api PkgConfig::MICROHTTPD Threads::Threads m)
set_target_properties(skerry PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(packaging.cmake)
