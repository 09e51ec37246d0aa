// Gives the runs of a workgroup's tile their labels, in shared memory.
#include "shaders/runs/tiles.glsl"
#include "shaders/runs/forest.glsl"
#include "shaders/numbering/rank.glsl"

const uint CACHED_HOPS = 24, ENTRIES_AT_ONCE = 8;

shared uint labels[GROUP_SIZE * LOCAL_STRIDE]; // of each run; on the way there, its entry

// The tile's roots that were hooked under others. They crowd in its top row, so the whole
// workgroup shares the work of following them.
shared uint hooked[GROUP_SIZE], hooked_count;

// A word's roots, and how many come before them.
uvec2 ranks_of(uint word)
{
    if (BY_VALUE)
        return uvec2(args.ranks.roots.at[word], BITS_BEFORE(args.ranks, word));
    return PACKED_RANKS(args.ranks, word);
}

void number_hooked_root(tile own, uint local_node)
{
    uint node = word_of(own, place_in_tile(local_node / LOCAL_STRIDE)) * MAX_RUNS +
                local_node % LOCAL_STRIDE;
    // Each node's rank is loaded along with its parent, in case it is the root.
    uint parent = labels[local_node], root = parent, up = CACHED_PARENT(root);
    uvec2 ranks = ranks_of(root / MAX_RUNS);
    for (uint hop = 0; up != root && hop <= CACHED_HOPS; hop++) {
        root = hop < CACHED_HOPS ? up : find_root(up);
        up = CACHED_PARENT(root);
        ranks = ranks_of(root / MAX_RUNS);
    }
    if (root != parent) // a short cut for the tiles that come later
        PARENT(node) = root;
    labels[local_node] = 1 + rank_in_word(ranks, root % MAX_RUNS);
}

// Numbers the word's runs that are roots, and queues its hooked ones. Returns a bit for each other.
uint read_entries(tile own, uint word, out uvec2 planes)
{
    // These loads start together, before it is known whether the word has a run.
    uint foreground = args.forest.foreground.at[word], first_entry = args.forest.parents.at[word];
    uvec2 ranks = ranks_of(word);
    planes = uvec2(foreground, run_starts(word, foreground));
    uint run_count = bitCount(planes.y), roots = ranks.x, next_label = 1 + ranks.y;
    uint followers = uint(first_entry >= IN_TILE) & min(run_count, 1);
    uint first = local_index * LOCAL_STRIDE;
    labels[first] = (roots & 1) != 0 ? next_label++ : first_entry;
    for (uint base = 1; base < run_count; base += ENTRIES_AT_ONCE) {
        uint entries[ENTRIES_AT_ONCE];
        [[unroll]] for (uint i = 0; i < ENTRIES_AT_ONCE; i++)
            if (base + i < run_count)
                entries[i] = args.forest.parents.at[(base + i) * args.forest.word_count + word];
        [[unroll]] for (uint i = 0; i < ENTRIES_AT_ONCE; i++) {
            uint bit = 1u << (base + i) % 32;
            if (base + i < run_count) {
                labels[first + base + i] = (roots & bit) != 0 ? next_label++ : entries[i];
                followers |= entries[i] >= IN_TILE ? bit : 0;
            }
        }
    }
    uint own_hooked = run_count == 0 ? 0 : NONE >> (32 - run_count) & ~followers & ~roots;
    uint place = own_hooked != 0 ? atomicAdd(hooked_count, bitCount(own_hooked)) : 0;
    for (; own_hooked != 0; own_hooked &= own_hooked - 1, place++) {
        if (place < GROUP_SIZE)
            hooked[place] = first + findLSB(own_hooked);
        else
            number_hooked_root(own, first + findLSB(own_hooked));
    }
    return followers;
}

// Every invocation must call. Returns its word's foreground and where runs start in it, whose
// labels are then ready for that invocation, and after a barrier for the others.
uvec2 number_tile(tile own)
{
    if (local_index == 0)
        hooked_count = 0;
    barrier();
    uvec3 place = place_in_tile(local_index);
    uvec2 planes = uvec2(0);
    uint followers = 0;
    if (is_in_image(own.corner + place))
        followers = read_entries(own, word_of(own, place), planes);
    barrier();

    if (local_index < hooked_count)
        number_hooked_root(own, hooked[local_index]);
    barrier();

    for (; followers != 0; followers &= followers - 1) {
        uint node = local_index * LOCAL_STRIDE + findLSB(followers);
        labels[node] = labels[labels[node] - IN_TILE];
    }
    return planes;
}
