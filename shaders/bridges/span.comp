// Finds a spanning forest: an edge that joins two trees is owned by the root that it hooked.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/bridges/args.h"
#define ARGS span_args
#include "shaders/common/kernel.glsl"
#include "shaders/edges/source.glsl"

void take_edge(uint former_root)
{
    args.owned.at[former_root] = item_index();
    args.flags.at[item_index()] = 1;
}

#define PARENT(node) args.parents.at[node]
#define ON_HOOK(node) take_edge(node)
#include "shaders/common/union_find.glsl"

void run()
{
    uvec2 ends;
    if (read_edge(item_index(), ends))
        unite(ends.x, ends.y);
}
