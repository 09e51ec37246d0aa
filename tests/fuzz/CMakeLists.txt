# libFuzzer needs clang, so the targets are a project of their own, which fuzz.sh configures.
# As part of the main project, this file only adds the short run to CTest.
cmake_minimum_required(VERSION 3.20)
if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  add_test(NAME fuzz COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fuzz.sh short)
  set_tests_properties(fuzz PROPERTIES ENVIRONMENT SKERRY_FUZZ_DIR=${PROJECT_BINARY_DIR}/fuzz
                                       TIMEOUT 1200)
  return()
endif()

project(skerry_fuzz LANGUAGES C)
set(root ${PROJECT_SOURCE_DIR}/../..)
set(CMAKE_C_STANDARD 11)
add_compile_definitions(_GNU_SOURCE)
# The two warnings that are left out are about style, and are stricter in clang than in gcc.
add_compile_options(-O1 -g -Wall -Wextra -Werror -Wno-missing-field-initializers
                    -Wno-string-concatenation -fno-omit-frame-pointer
                    -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)
include_directories(${root})

find_package(PkgConfig REQUIRED)
include(${root}/api/libraries.cmake)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/api/formats/decode/*.c ${root}/api/core/options/*.c
     ${root}/api/core/common/*.c ${root}/pipelines/values/*.c)
add_library(readers STATIC ${sources})
target_link_libraries(readers PUBLIC skerry_codecs m)

# Each gets its format by name. `multipart` and `any` leave it to be detected.
foreach(reader json edges mtx dimacs metis npy raw pnm npz png tiff jpeg nifti runs columns
               multipart any)
  add_executable(fuzz_${reader} fuzz_reader.c)
  target_compile_definitions(fuzz_${reader} PRIVATE READER="${reader}")
  target_link_libraries(fuzz_${reader} PRIVATE readers)
endforeach()
