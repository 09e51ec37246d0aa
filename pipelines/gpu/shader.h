// Compiled shaders as the build embeds them.
#pragma once

#include <stddef.h>
#include <stdint.h>

struct gpu_spirv {
    const uint32_t *words;
    size_t bytes;
};

struct gpu_shader {
    struct gpu_spirv portable, with_subgroups;
};
