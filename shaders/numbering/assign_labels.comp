// Gives each element the rank of its root.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/numbering/args.h"
#define ARGS forest_args
#include "shaders/common/kernel.glsl"
#include "shaders/numbering/forest.glsl"

const uint MOST_HOPS = 64, QUIET_HOPS = 4;

// Short cuts for the elements below these.
void publish(uvec4 parents)
{
    if (item_index() * 4 + 3 < args.count)
        VIEW(Quads, args.parents).at[item_index()] = parents;
}

void run()
{
    // Four elements at a time, so that their loads overlap; most trees are one level deep.
    uvec4 own = item_index() * 4 + uvec4(0, 1, 2, 3), labels;
    if (own.x >= args.count)
        return;
    uvec4 parents = VIEW(Quads, args.parents).at[item_index()];
    [[unroll]] for (uint i = 0; i < 4; i++)
        labels[i] = own[i] < args.count && parents[i] < args.count ? label_if_root(parents[i]) : 0;
    // Roots no longer change, so the cache will do. In a deep tree all the elements publish how far
    // they have come, which halves its depth with each hop.
    uint hops = 0;
    for (; hops < MOST_HOPS && any(equal(labels, uvec4(NONE))); hops++) {
        [[unroll]] for (uint i = 0; i < 4; i++)
            if (labels[i] == NONE)
                parents[i] = VIEW(Words, args.parents).at[parents[i]];
        [[unroll]] for (uint i = 0; i < 4; i++)
            if (labels[i] == NONE)
                labels[i] = label_if_root(parents[i]);
        if (hops >= QUIET_HOPS)
            publish(parents);
    }
    [[unroll]] for (uint i = 0; i < 4; i++) {
        if (labels[i] == NONE) {
            parents[i] = find_root(own[i]);
            labels[i] = label_if_root(parents[i]);
        }
    }
    if (hops > 0)
        publish(parents);
    VIEW(Quads, args.labels).at[item_index()] = labels;
}
