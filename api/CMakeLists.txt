# Writes LIST.c in the caller's build folder, which defines an array of that name with the files.
function(embed_files list)
  add_custom_command(
    OUTPUT ${list}.c
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${list}.c -DLIST=${list} "-DFILES=${ARGN}"
            -P ${PROJECT_SOURCE_DIR}/api/embed.cmake
    DEPENDS ${PROJECT_SOURCE_DIR}/api/embed.cmake ${ARGN}
    VERBATIM)
endfunction()

include(libraries.cmake)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/api/python/")
add_library(skerry_api STATIC ${sources})
target_link_libraries(skerry_api PUBLIC skerry_pipelines PRIVATE skerry_codecs)
# These read pixels of any type as words.
file(GLOB run_sources core/runs/*.c)
set_source_files_properties(${run_sources} PROPERTIES COMPILE_OPTIONS -fno-strict-aliasing)
