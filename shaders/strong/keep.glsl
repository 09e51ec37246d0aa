// Appends a workgroup's share of the edges to args.kept. The includer defines keeps().
#include "shaders/common/group_sum.glsl"

bool keeps(uint index, out uvec2 ends);

shared uint group_start;

void keep_edges(uint count)
{
    uvec2 ends[KEPT_AT_ONCE];
    uint flags = 0, total;
    [[unroll]] for (uint i = 0; i < KEPT_AT_ONCE; i++) {
        uint index = item_index() * KEPT_AT_ONCE + i;
        if (index < count && keeps(index, ends[i]))
            flags |= 1u << i;
    }
    uint place = group_exclusive_sum(bitCount(flags), total);
    if (local_index == 0 && total > 0)
        group_start = atomicAdd(args.kept_count.at[0], total);
    barrier();
    [[unroll]] for (uint i = 0; i < KEPT_AT_ONCE; i++)
        if ((flags >> i & 1) != 0)
            args.kept.at[group_start + place++] = ends[i];
}
