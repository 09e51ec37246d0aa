#include "shaders/common/wide.glsl"

uint digit_at(uint index)
{
    if (args.wide == 0)
        return args.keys.at[index] >> args.shift & args.mask;
    return wide_right(VIEW(Pairs, args.keys).at[index], args.shift).x & args.mask;
}

uint tile_start()
{
    return group_index() * SORT_TILE;
}

uint tile_size()
{
    return min(args.count - tile_start(), SORT_TILE);
}
