// The forest that is numbered, whose ranks are packed.
#define PARENT(node) args.parents.at[node]
#include "shaders/common/union_find.glsl"
#include "shaders/numbering/rank.glsl"

// NONE for any other element. The ranks stay in the cache, where a large forest does not.
uint label_if_root(uint node)
{
    uvec2 ranks = PACKED_RANKS(args.ranks, node / PACKED_ROOTS);
    uint bit = node % PACKED_ROOTS;
    return (ranks.x >> bit & 1) != 0 ? args.first_label + rank_in_word(ranks, bit) : NONE;
}
