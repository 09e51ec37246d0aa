// Which neighbours are equal, for the 32 pixels of a word. `at` is the word's column and row.

layout(constant_id = 0) const bool BY_VALUE = false;

uint word_index(uvec2 at)
{
    return at.y * args.row_words + at.x;
}

uint foreground(uvec2 at)
{
    return args.foreground.at[word_index(at)];
}

uint equal_left(uvec2 at)
{
    if (BY_VALUE)
        return args.joins_left.at[word_index(at)];
    uint own = foreground(at), carried = at.x > 0 ? foreground(at - uvec2(1, 0)) >> 31 : 0;
    return own & (own << 1 | carried);
}

uint equal_up(uvec2 at)
{
    if (BY_VALUE)
        return args.joins_up.at[word_index(at)];
    return at.y > 0 ? foreground(at) & foreground(at - uvec2(0, 1)) : 0;
}
