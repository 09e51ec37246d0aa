// Points each vertex at its root. A racing store may leave one a step short, which only costs time.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/union_find/args.h"
#define ARGS union_args
#include "shaders/common/kernel.glsl"
#include "shaders/union_find/forest.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uint parent = PARENT(item_index()), root = find_root(parent);
    if (root != parent)
        PARENT(item_index()) = root;
}
