// How many bits of a struct root_ranks are set in the words before this one.
#define BITS_BEFORE(ranks, word) \
    (ranks.before_block.at[(word) / SUM_BLOCK] + ranks.within_block.at[word])

// How many roots come before the one at this bit of args.ranks.roots.
#define rank_of_root(word, bit) \
    (BITS_BEFORE(args.ranks, word) + bitCount(args.ranks.roots.at[word] & ((1u << (bit)) - 1)))

// Where words have only PACKED_ROOTS bits each, the sum within the block lies above them, so that
// one load gives both. These are the word's roots, and how many come before them.
#define PACKED_RANKS(ranks, word) \
    unpack_ranks(ranks.roots.at[word], ranks.before_block.at[(word) / SUM_BLOCK])

uvec2 unpack_ranks(uint both, uint before_block)
{
    return uvec2(both & (1u << PACKED_ROOTS) - 1, before_block + (both >> PACKED_ROOTS));
}

// How many roots come before a bit, from such a pair.
uint rank_in_word(uvec2 ranks, uint bit)
{
    return ranks.y + bitCount(ranks.x & (1u << bit) - 1);
}
