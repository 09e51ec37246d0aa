# Writes LIST.c in the caller's build folder, which defines an array of that name with the files.
function(embed_files list)
  add_custom_command(
    OUTPUT ${list}.c
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${list}.c -DLIST=${list} "-DFILES=${ARGN}"
            -P ${PROJECT_SOURCE_DIR}/api/embed.cmake
    DEPENDS ${PROJECT_SOURCE_DIR}/api/embed.cmake ${ARGN}
    VERBATIM)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/*.c)
add_library(skerry_core STATIC ${sources})
target_link_libraries(skerry_core PUBLIC skerry_pipelines)
# These read pixels of any type as words.
file(GLOB run_sources core/runs/*.c)
set_source_files_properties(${run_sources} PROPERTIES COMPILE_OPTIONS -fno-strict-aliasing)

include(libraries.cmake)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS formats/*.c)
add_library(skerry_formats STATIC ${sources})
target_link_libraries(skerry_formats PUBLIC skerry_core PRIVATE skerry_codecs)

file(GLOB sources CONFIGURE_DEPENDS exchange/*.c)
add_library(skerry_exchange STATIC ${sources})
target_link_libraries(skerry_exchange PUBLIC skerry_formats PRIVATE skerry_codecs)

add_subdirectory(library)
