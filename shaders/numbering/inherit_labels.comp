// Gives each element the rank of its root, on a device that runs workgroups about in order. A
// parent mostly comes before its children, so nearly all can take their parent's label. The labels start
// as NONE. An invocation has a word of the roots' bits.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/numbering/args.h"
#define ARGS forest_args
#include "shaders/common/kernel.glsl"
#define PARENT(node) args.parents.at[node]
#include "shaders/common/union_find.glsl"
#include "shaders/numbering/rank.glsl"

void run()
{
    uint word = item_index(), first = word * 32, count = args.count, waiting = 0;
    if (word >= item_count)
        return;
    LiveWords labels = VIEW(LiveWords, args.labels);
    uint roots = args.ranks.roots.at[word], next = args.first_label + BITS_BEFORE(args.ranks, word);
    for (uint i = 0; i < min(count - first, 32); i++) {
        uint parent = PARENT(first + i), is_root = roots >> i & 1;
        uint inherited = labels.at[min(parent, count - 1)];
        uint label = is_root != 0 ? next : parent < count ? inherited : 0;
        next += is_root;
        waiting |= uint(label == NONE) << i;
        labels.at[first + i] = label;
    }
    for (; waiting != 0; waiting &= waiting - 1) {
        uint own = first + findLSB(waiting), root = find_root(own);
        if (plane_bit(args.ranks.roots, root)) // or the driver cut the search short
            labels.at[own] = args.first_label + rank_of_root(root / 32, root % 32);
    }
}
