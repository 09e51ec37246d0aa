// The forest across tiles. Hooking a root clears its bit, so no pass has to look for the roots.

#define PARENT(node) VIEW(LiveWords, args.forest.parents).at[slot_of(node)]
#define CACHED_PARENT(node) args.forest.parents.at[slot_of(node)]
#define ON_HOOK(node) atomicAnd(args.forest.roots.at[(node) / MAX_RUNS], ~(1u << (node) % MAX_RUNS))
#include "shaders/common/union_find.glsl"

// A node of that forest that stands for a run. `position` is that of the run's word.
uint forest_node(uint word, uvec3 position, uint ordinal)
{
    uint entry = args.forest.parents.at[ordinal * args.forest.word_count + word];
    if (entry < IN_TILE)
        return entry;
    uint root = entry - IN_TILE;
    ivec3 to_root = ivec3(place_in_tile(root / LOCAL_STRIDE) - position % tile_size());
    return (word + words_across(to_root)) * MAX_RUNS + root % LOCAL_STRIDE;
}
