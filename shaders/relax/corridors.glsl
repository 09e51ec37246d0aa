// Where a corridor pixel's links are.
#include "shaders/search/grid.glsl"

// NONE for any other pixel.
uint slot_of(uint pixel)
{
    uint word = args.corridors.at[pixel / 32], rank = args.ranks.at[pixel / 32];
    uint bit = 1u << pixel % 32;
    return (word & bit) != 0 ? rank + bitCount(word & (bit - 1)) : NONE;
}

// How many of a pixel's neighbours are foreground, up to three, and the first two.
uint open_neighbours(uint pixel, out uvec2 two)
{
    uvec3 position = position_of(pixel);
    uint count = 0;
    two = uvec2(NONE);
    for (uint left = args.lattice.directions; left != 0 && count < 3; left &= left - 1) {
        uint neighbour = open_step_from(pixel, position, left);
        if (neighbour == NONE)
            continue;
        two = uvec2(min(two.x, neighbour), neighbour);
        count++;
    }
    return count;
}
