// All the neighbours of a pixel within its own component, diagonal ones included.
#include "shaders/label_runs/grid.glsl"

layout(constant_id = 0) const bool VOLUME = false;
layout(constant_id = 1) const bool CHECK_LABELS = false;

const int AROUND = VOLUME ? 27 : 9; // in row-major order, with the pixel itself in the middle

ivec3 offset_of(int nth)
{
    return ivec3(nth % 3 - 1, nth / 3 % 3 - 1, VOLUME ? nth / 9 - 1 : 0);
}

// The pixel itself where there is no such neighbour. Without CHECK_LABELS it may be background.
uint neighbour(uint pixel, uvec3 position, int nth)
{
    uvec3 offset = uvec3(offset_of(nth));
    uint other = pixel + offset.x + (offset.y + offset.z * args.grid.height) * args.grid.width;
    other = all(lessThan(position + offset, grid_size())) ? other : pixel;
    if (CHECK_LABELS && args.labels.at[other] != args.labels.at[pixel])
        return pixel;
    return other;
}
