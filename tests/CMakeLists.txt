# Every test and linter. docs/testing.md says what each is for.
set(SKERRY_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with pytest and the oracles")

find_package(Vulkan REQUIRED)
include(faults/libraries.cmake)
add_executable(compile_pipelines amd/compile_pipelines.c)
target_link_libraries(compile_pipelines PRIVATE Vulkan::Vulkan)

add_executable(library_guest library/guest.c)
target_link_libraries(library_guest PRIVATE skerry_library Threads::Threads)

add_library(keep_loaded OBJECT faults/keep_loaded.c)

add_subdirectory(fuzz)

# python_test(NAME name RUN arguments... [SANITIZER name] [ENVIRONMENT variables...])
function(python_test)
  cmake_parse_arguments(test "" "NAME;SANITIZER" "RUN;ENVIRONMENT" ${ARGN})
  add_test(NAME ${test_NAME} COMMAND ${SKERRY_PYTHON} ${test_RUN}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set(environment SKERRY_BIN=${PROJECT_BINARY_DIR}/${test_SANITIZER}/skerry
                  SKERRY_FAULTS_LIBRARY=$<TARGET_FILE:vulkan_faults> ${test_ENVIRONMENT})
  set_tests_properties(${test_NAME} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 1200
                                               FIXTURES_REQUIRED "${test_SANITIZER}")
endfunction()

# Builds the daemon in a folder of this name, for the tests that give it as their SANITIZER.
# Sanitizers make GCC warn falsely, so warnings are left to the main build.
function(sanitized_build name sanitizers)
  add_test(NAME build-${name}
           COMMAND ${CMAKE_CTEST_COMMAND}
                   --build-and-test ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/${name}
                   --build-generator ${CMAKE_GENERATOR} --build-target skerry --build-noclean
                   --build-options -DSKERRY_SANITIZE=${sanitizers} -DCMAKE_BUILD_TYPE=None
                                   "-DCMAKE_C_FLAGS=-O1 -w"
                                   -DSKERRY_SHADERS_FROM=${PROJECT_BINARY_DIR}/shaders
                                   -DCMAKE_C_STANDARD_LIBRARIES=$<TARGET_OBJECTS:keep_loaded>)
  set_tests_properties(build-${name} PROPERTIES FIXTURES_SETUP ${name})
endfunction()

sanitized_build(asan address,undefined)
sanitized_build(tsan thread)

# The repeated runs leave out the largest inputs, and what tests Python or a script alone. They take
# only a sample of the seeded cases, since each new one compiles pipelines.
set(light "not (published_mazes or real_images or more_workgroups or long_path or _times_out)")
set(light "${light} and not (test_algorithms_endurance or test_gigapixel)")
set(lighter "${light} and not (drivers_loops or repeats_agree or thin_stretches)")
set(c_code "${lighter} and not (test_algorithms_images or test_shader_arithmetic or _recipe)")
set(c_code "${c_code} and not (test_submission_bound or rolling_restart or test_queue_)")
set(c_code_tests algorithms api command formats server)
set(shader_tests algorithms)

python_test(NAME suite RUN -m pytest -q)

# These two also record the pipelines that they make, and the second has a GPU's queues.
set(recorded ${CMAKE_CURRENT_BINARY_DIR}/pipelines)
set(recording LD_PRELOAD=$<TARGET_FILE:vulkan_faults> VULKAN_PIPELINES=${recorded})
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/disguise/more-queues "")
file(MAKE_DIRECTORY ${recorded})
python_test(NAME portable RUN -m pytest -q -k ${light} ${shader_tests}
            ENVIRONMENT SKERRY_PORTABLE=true ${recording} SKERRY_TEST_ONE_IN=2)
python_test(NAME validation RUN -m pytest -q -k ${lighter} ${shader_tests}
            ENVIRONMENT VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
                        VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
                        VULKAN_FAULTS=${CMAKE_CURRENT_BINARY_DIR}/disguise ${recording}
                        SKERRY_TEST_ONE_IN=8)
python_test(NAME amd RUN amd/check.py ${PROJECT_BINARY_DIR} ${recorded})
set_tests_properties(amd PROPERTIES DEPENDS "portable;validation" SKIP_RETURN_CODE 77)

python_test(NAME asan SANITIZER asan RUN -m pytest -q -k ${c_code} ${c_code_tests}
            ENVIRONMENT UBSAN_OPTIONS=print_stacktrace=1 SKERRY_TEST_ONE_IN=24)

set(soak soak/soak.py --side 96 --fault more-queues)
python_test(NAME soak RUN ${soak} 3000)
python_test(NAME soak-sees-a-leak RUN ${soak} 100 --fault leak)
set_tests_properties(soak-sees-a-leak PROPERTIES PASS_REGULAR_EXPRESSION "Error: memory leaks")
python_test(NAME tsan-soak SANITIZER tsan RUN ${soak} 1500 --sanitized
            ENVIRONMENT TSAN_OPTIONS=suppressions=soak/tsan.supp)

add_test(NAME fuzz-client COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/client/fuzz_runs.sh short)
set_tests_properties(fuzz-client PROPERTIES ENVIRONMENT SKERRY_FUZZ_DIR=${PROJECT_BINARY_DIR}/fuzz
                                            TIMEOUT 1200)

add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh)
set_tests_properties(install PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1200)

foreach(linter clang-format clang-tidy flake8 mypy shellcheck)
  add_test(NAME ${linter}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/lint.sh ${linter} ${PROJECT_BINARY_DIR})
  set_tests_properties(${linter} PROPERTIES LABELS lint)
endforeach()

# The longest start first, so that both cores stay busy to the end.
set_tests_properties(suite build-asan asan clang-tidy PROPERTIES COST 100)
set_tests_properties(portable validation build-tsan PROPERTIES COST 50)
