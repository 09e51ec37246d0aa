pkg_check_modules(VULKAN REQUIRED IMPORTED_TARGET vulkan)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(skerry_gpu STATIC ${sources})
target_link_libraries(skerry_gpu PUBLIC skerry_values PRIVATE PkgConfig::VULKAN ${CMAKE_DL_LIBS})
