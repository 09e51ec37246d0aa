cmake_minimum_required(VERSION 3.20)
project(skerry VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "Connected components and breadth-first search on a Vulkan device")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(SKERRY_LIBRARY_ONLY "Build libskerry alone, which needs no libmicrohttpd" OFF)
set(SKERRY_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

# Assertions guard invariants whose breach would give a wrong answer, so releases keep them.
set(CMAKE_C_FLAGS_RELEASE -O3)
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE SKERRY_VERSION="${PROJECT_VERSION}")
# A newer distribution's libraries deprecate calls that Debian 12 has no successor for.
add_compile_options(-Wall -Wextra -Werror -Wno-error=deprecated-declarations -Wshadow -Wvla)
# Nothing but the skerry_ functions is exported, so calls within the library may be inlined.
add_compile_options(-fno-semantic-interposition)
if(SKERRY_SANITIZE)
  add_compile_options(-fsanitize=${SKERRY_SANITIZE} -fno-sanitize-recover=all -g
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SKERRY_SANITIZE})
endif()
include_directories(${PROJECT_SOURCE_DIR})

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# Dependencies run one way: server -> api -> pipelines -> pipelines/gpu.
add_subdirectory(shaders)
add_subdirectory(pipelines)
add_subdirectory(api)
if(NOT SKERRY_LIBRARY_ONLY)
  add_subdirectory(server)
  enable_testing()
  add_subdirectory(tests)
endif()
