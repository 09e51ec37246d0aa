// Lets one argument struct compile as both C and GLSL. In C, every pointer is a gpu_address.
// Put pointers first, and keep the struct within GPU_MAX_ARGS bytes.
#ifndef SHADERS_COMMON_TYPES_H
#define SHADERS_COMMON_TYPES_H

#ifdef VULKAN
// clang-format off
#define uint32_t uint
#define STRUCT(name) name
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Words { uint at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Pairs { uvec2 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Quads { uvec4 at[]; };
// For words that other workgroups write during the same dispatch.
layout(buffer_reference, std430, buffer_reference_align = 4) coherent buffer LiveWords { uint at[]; };
// The same memory as another type. SwiftShader crashes on a direct cast.
#define VIEW(type, pointer) type(uvec2(pointer))
// clang-format on
#else
#include "pipelines/gpu/run.h"
#define STRUCT(name) struct name
typedef gpu_address Words, Pairs, Quads, LiveWords;
#endif

#endif
