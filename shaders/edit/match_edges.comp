// Flags the edges that stay: those which are not among the sorted keys, and have both their ends.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/edit/args.h"
#define ARGS match_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/wide.glsl"
#include "shaders/edit/keys.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uvec2 ends = args.edges.at[item_index()], key = key_of_edge(ends, args.directed);
    uint low = 0, high = args.key_count;
    while (low < high) {
        uint middle = low + (high - low) / 2;
        if (wide_less(args.keys.at[middle], key))
            low = middle + 1;
        else
            high = middle;
    }
    bool is_named = low < args.key_count && args.keys.at[low] == key;
    if (is_named)
        args.matched.at[low] = 1;
    args.keeps_edge.at[item_index()] =
        uint(!is_named) & args.keeps_vertex.at[ends.x] & args.keeps_vertex.at[ends.y];
}
