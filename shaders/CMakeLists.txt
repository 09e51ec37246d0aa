# The sanitized builds take the compiled shaders from the main one.
if(SKERRY_SHADERS_FROM)
  add_library(skerry_shaders STATIC IMPORTED GLOBAL)
  set_target_properties(skerry_shaders PROPERTIES
                        IMPORTED_LOCATION ${SKERRY_SHADERS_FROM}/libskerry_shaders.a
                        INTERFACE_INCLUDE_DIRECTORIES ${SKERRY_SHADERS_FROM})
  return()
endif()

# Compiles each FOLDER/NAME.comp and embeds it as `shader_FOLDER_NAME`, declared in shaders.h.
find_program(GLSLANG glslangValidator REQUIRED)
file(GLOB passes CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.comp)

set(declarations "")
set(generated "")
foreach(pass IN LISTS passes)
  string(REGEX REPLACE "\\.comp$" "" stem ${pass})
  string(MAKE_C_IDENTIFIER "shader_${stem}" symbol)
  # Each is built twice, since subgroup arithmetic is optional in Vulkan.
  foreach(subgroups 0 1)
    set(words ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.${subgroups}.inc)
    add_custom_command(
      OUTPUT ${words}
      COMMAND ${GLSLANG} --quiet --target-env vulkan1.2 -DUSE_SUBGROUPS=${subgroups}
              -I${PROJECT_SOURCE_DIR} -x -o ${words} --depfile ${words}.d
              ${CMAKE_CURRENT_SOURCE_DIR}/${pass}
      DEPENDS ${pass}
      DEPFILE ${words}.d
      COMMENT "Compiling shader ${pass}")
    list(APPEND generated ${words})
  endforeach()
  configure_file(embed.c.in ${symbol}.c @ONLY)
  list(APPEND generated ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
  string(APPEND declarations "extern const struct gpu_shader ${symbol};\n")
endforeach()
file(CONFIGURE OUTPUT shaders.h
     CONTENT "#pragma once\n#include \"pipelines/gpu/shader.h\"\n@declarations@" @ONLY)

add_library(skerry_shaders STATIC ${generated})
target_include_directories(skerry_shaders SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
