// Gives each element the rank of its root.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/numbering/args.h"
#define ARGS forest_args
#include "shaders/common/kernel.glsl"
#define PARENT(node) args.parents.at[node]
#include "shaders/common/union_find.glsl"
#include "shaders/numbering/rank.glsl"

layout(constant_id = 0) const bool PARENTS_LIE_ANYWHERE = false;

const uint MOST_HOPS = 64, QUIET_HOPS = 4;

// The bitmap of roots stays in the cache, where a large forest does not.
uint parent_of(uint node)
{
    if (PARENTS_LIE_ANYWHERE && plane_bit(args.ranks.roots, node))
        return node;
    return VIEW(Words, args.parents).at[node];
}

// Short cuts for the elements below these.
void publish(uvec4 parents)
{
    if (item_index() * 4 + 3 < args.count)
        VIEW(Quads, args.parents).at[item_index()] = parents;
}

void run()
{
    // Four elements at a time, so that their loads overlap; most trees are one level deep.
    uvec4 own = item_index() * 4 + uvec4(0, 1, 2, 3), labels = uvec4(0), above;
    if (own.x >= args.count)
        return;
    uvec4 parents = VIEW(Quads, args.parents).at[item_index()];
    [[unroll]] for (uint i = 0; i < 4; i++) {
        parents[i] = own[i] < args.count && parents[i] < args.count ? parents[i] : NONE;
        above[i] = parents[i] == NONE ? NONE : parent_of(parents[i]);
    }
    // Roots no longer change, so the cache will do. In a deep tree all the elements publish how far
    // they have come, which halves its depth with each hop.
    uint hops = 0;
    for (; hops < MOST_HOPS && above != parents; hops++) {
        [[unroll]] for (uint i = 0; i < 4; i++) {
            if (above[i] != parents[i]) {
                parents[i] = above[i];
                above[i] = parent_of(parents[i]);
            }
        }
        if (hops >= QUIET_HOPS)
            publish(parents);
    }
    [[unroll]] for (uint i = 0; i < 4; i++)
        if (above[i] != parents[i])
            parents[i] = find_root(own[i]);
    if (hops > 0)
        publish(parents);
    [[unroll]] for (uint i = 0; i < 4; i++)
        if (parents[i] != NONE)
            labels[i] = args.first_label + rank_of_root(parents[i] / 32, parents[i] % 32);
    VIEW(Quads, args.labels).at[item_index()] = labels;
}
