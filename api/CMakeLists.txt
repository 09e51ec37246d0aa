pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET
                  libcjson libpng libtiff-4 libjpeg zlib libdeflate libzstd libzip)
file(GLOB sources CONFIGURE_DEPENDS *.c decode/*.c encode/*.c)
add_library(skerry_api STATIC ${sources})
target_link_libraries(skerry_api PUBLIC skerry_pipelines PRIVATE PkgConfig::CODECS)
