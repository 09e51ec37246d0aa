# What the readers and writers link. The fuzz targets include this too.
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET
                  libcjson libpng libtiff-4 libjpeg zlib libdeflate libisal libzstd libzip expat)
find_path(NIFTI_INCLUDE nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
add_library(skerry_codecs INTERFACE)
target_link_libraries(skerry_codecs INTERFACE PkgConfig::CODECS unistring nifti2)
target_include_directories(skerry_codecs SYSTEM INTERFACE ${NIFTI_INCLUDE})
