// Starts the forest: one tree for what is known of the pivot's component, and every other vertex alone.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/strong/args.h"
#define ARGS pivot_args
#include "shaders/common/kernel.glsl"
#include "shaders/strong/reached.glsl"

void run()
{
    uint vertex = item_index();
    if (vertex < item_count)
        args.parents.at[vertex] = reached_bits(vertex) == WITH_PIVOT ? args.root.at[0] : vertex;
}
