// What the passes over the edge list share.
#include "shaders/common/edges.glsl"
#include "shaders/union_find/forest.glsl"

const uint STREAMS = 128, DIRECT_STEPS = 2;

// Workgroups that run together take blocks far apart. In a list ordered by place, as of a mesh or of
// roads, neighbouring blocks would contend for the same roots and leave long chains.
uint block_of_group(uint block_count)
{
    uint group = group_index(), per_stream = block_count / STREAMS;
    return group < per_stream * STREAMS ? group % STREAMS * per_stream + group / STREAMS : group;
}

// As in Rem's algorithm, a root may hang from any smaller node, which saves finding that one's root.
// These steps shorten no path, so a longer climb is left to unite().
// If the larger end is likely to be a root, it swaps without looking first.
void link(uint a, uint b, bool likely_root)
{
    for (uint step = 0; step < DIRECT_STEPS && a != b; step++) {
        uint high = max(a, b);
        b = min(a, b);
        a = likely_root && step == 0 ? high : PARENT(high);
        if (a == high)
            a = atomicCompSwap(PARENT(high), high, b);
        if (a == high)
            return;
    }
    if (a != b)
        unite(a, b);
}
