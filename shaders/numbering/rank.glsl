// How many bits of a struct root_ranks are set in the words before this one.
#define BITS_BEFORE(ranks, word) \
    (ranks.before_block.at[(word) / SUM_BLOCK] + ranks.within_block.at[word])

// How many roots come before the one at this bit of args.ranks.roots.
#define rank_of_root(word, bit) \
    (BITS_BEFORE(args.ranks, word) + bitCount(args.ranks.roots.at[word] & ((1u << (bit)) - 1)))
