pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.73)

file(GLOB page_files CONFIGURE_DEPENDS page/*)
embed_files(page_files ${page_files})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(skerry ${sources} ${CMAKE_CURRENT_BINARY_DIR}/page_files.c)
target_link_libraries(skerry PRIVATE skerry_api PkgConfig::MICROHTTPD Threads::Threads m)
set_target_properties(skerry PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(packaging.cmake)
