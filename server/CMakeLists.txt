pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.73)

file(GLOB page_files CONFIGURE_DEPENDS daemon/page/*)
embed_files(page_files ${page_files})
embed_files(openapi_files ${CMAKE_CURRENT_SOURCE_DIR}/daemon/describe/openapi.json)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(skerry ${sources} page_files.c openapi_files.c)
target_link_libraries(skerry PRIVATE skerry_exchange skerry_codecs PkgConfig::MICROHTTPD Threads::Threads m)
set_target_properties(skerry PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(packaging.cmake)
