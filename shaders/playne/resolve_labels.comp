// Points each pixel at the root of its chain. An invocation follows four chains in step, so that
// their reads wait together.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/playne/args.h"
#define ARGS playne_args
#include "shaders/common/kernel.glsl"

uint hop(uint label)
{
    return label == NONE ? NONE : args.labels.at[label];
}

uvec4 hop(uvec4 labels)
{
    return uvec4(hop(labels.x), hop(labels.y), hop(labels.z), hop(labels.w));
}

void run()
{
    if (item_index() >= item_count)
        return;
    uvec4 labels = VIEW(Quads, args.labels).at[item_index()], roots = labels;
    for (uvec4 next = hop(roots); next != roots; next = hop(roots))
        roots = next;
    if (roots != labels)
        VIEW(Quads, args.labels).at[item_index()] = roots;
}
