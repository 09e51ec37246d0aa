// How many roots come before the one at this bit of args.ranks.roots.
uint rank_of_root(uint word, uint bit)
{
    return args.ranks.before_block.at[word / SUM_BLOCK] + args.ranks.within_block.at[word] +
           bitCount(args.ranks.roots.at[word] & ((1u << bit) - 1));
}
