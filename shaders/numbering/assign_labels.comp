// Gives each element the rank of its root.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/numbering/args.h"
#define ARGS forest_args
#include "shaders/common/kernel.glsl"
#include "shaders/numbering/forest.glsl"

layout(constant_id = 0) const bool PARENTS_LIE_ANYWHERE = false;

const uint MOST_HOPS = 64, QUIET_HOPS = 4;

// Short cuts for the elements below these.
void publish(uvec4 parents)
{
    if (item_index() * 4 + 3 < args.count)
        VIEW(Quads, args.parents).at[item_index()] = parents;
}

uint cached_parent(uint node)
{
    return VIEW(Words, args.parents).at[node];
}

// Labels the elements that have none yet, if their parents are roots.
void label_below_roots(uvec4 parents, inout uvec4 labels)
{
    [[unroll]] for (uint i = 0; i < 4; i++)
        if (labels[i] == NONE)
            labels[i] = label_if_root(parents[i]);
}

// The next ancestors of those elements.
uvec4 step_up(uvec4 parents, uvec4 labels)
{
    [[unroll]] for (uint i = 0; i < 4; i++)
        if (labels[i] == NONE)
            parents[i] = cached_parent(parents[i]);
    return parents;
}

void run()
{
    // Four elements at a time, so that their loads overlap; most trees are one level deep.
    uvec4 own = item_index() * 4 + uvec4(0, 1, 2, 3), labels;
    if (own.x >= args.count)
        return;
    uvec4 first = VIEW(Quads, args.parents).at[item_index()], parents = first;
    [[unroll]] for (uint i = 0; i < 4; i++)
        labels[i] = own[i] < args.count && parents[i] < args.count ? NONE : 0;
    if (PARENTS_LIE_ANYWHERE) { // then each visit to one misses the cache, so the ranks go first
        label_below_roots(parents, labels);
        parents = step_up(parents, labels);
        label_below_roots(parents, labels);
    }
    // Roots no longer change, so the cache will do. In a deep tree all the elements publish how far
    // they have come, which halves its depth with each hop.
    uvec4 above = step_up(parents, labels);
    for (uint hops = 0; hops < MOST_HOPS && above != parents; hops++) {
        [[unroll]] for (uint i = 0; i < 4; i++) {
            if (above[i] != parents[i]) {
                parents[i] = above[i];
                above[i] = cached_parent(parents[i]);
            }
        }
        if (hops >= QUIET_HOPS)
            publish(parents);
    }
    [[unroll]] for (uint i = 0; i < 4; i++)
        if (above[i] != parents[i])
            parents[i] = find_root(own[i]);
    if (parents != first)
        publish(parents);
    label_below_roots(parents, labels);
    VIEW(Quads, args.labels).at[item_index()] = labels;
}
