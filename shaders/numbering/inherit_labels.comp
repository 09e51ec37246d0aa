// Gives each element the rank of its root, on a device that runs workgroups about in order. A
// parent mostly comes before its children, so nearly all can take their parent's label. The labels start
// as NONE. An invocation has two words of the ranks.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/numbering/args.h"
#define ARGS forest_args
#include "shaders/common/kernel.glsl"
#include "shaders/numbering/forest.glsl"

void run()
{
    uint first = item_index() * 32, count = args.count, waiting = 0;
    if (item_index() >= item_count)
        return;
    LiveWords labels = VIEW(LiveWords, args.labels);
    uvec2 ranks = PACKED_RANKS(args.ranks, 2 * item_index());
    uint roots = ranks.x | args.ranks.roots.at[2 * item_index() + 1] << PACKED_ROOTS;
    uint next = args.first_label + ranks.y;
    for (uint i = 0; i < min(count - first, 32); i++) {
        uint parent = PARENT(first + i), is_root = roots >> i & 1;
        uint inherited = labels.at[min(parent, count - 1)];
        uint label = is_root != 0 ? next : parent < count ? inherited : 0;
        next += is_root;
        waiting |= uint(label == NONE) << i;
        labels.at[first + i] = label;
    }
    // A search that the driver cuts short gives NONE, so no wrong label is passed on.
    for (; waiting != 0; waiting &= waiting - 1) {
        uint own = first + findLSB(waiting);
        labels.at[own] = label_if_root(find_root(own));
    }
}
