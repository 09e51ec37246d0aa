# The libraries that tests preload. Those in front of Vulkan link its loader, since a program that
# loads it privately, as Python does, would leave them nothing to pass calls on to.
function(preloaded_library name)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES C_VISIBILITY_PRESET default)
  target_link_options(${name} PRIVATE LINKER:--no-as-needed)
  target_link_libraries(${name} PRIVATE Vulkan::Vulkan ${CMAKE_DL_LIBS})
endfunction()

preloaded_library(vulkan_faults vulkan_faults.c disguise.c other_cards.c pretend_cache.c
                  record_pipelines.c)
preloaded_library(swap_shader swap_shader.c)
preloaded_library(pretend_files pretend_files.c)
preloaded_library(pretend_cuda pretend_cuda.c)
target_link_options(pretend_cuda PRIVATE LINKER:-soname,libcuda.so.1)
