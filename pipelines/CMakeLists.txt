add_subdirectory(gpu)

# Plain values and request memory. They need no device, so fuzz targets link them alone.
file(GLOB value_sources CONFIGURE_DEPENDS values/*.c)
add_library(skerry_values STATIC ${value_sources})
target_link_libraries(skerry_values PUBLIC Threads::Threads m)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS algorithms/*.c jobs/*.c passes/*.c)
add_library(skerry_pipelines STATIC ${sources})
target_link_libraries(skerry_pipelines PUBLIC skerry_values skerry_gpu PRIVATE skerry_shaders)
