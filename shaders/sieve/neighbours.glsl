// A pixel's neighbours, in the order in which GDAL's sieve meets them.
#include "shaders/label_runs/grid.glsl"

layout(constant_id = 0) const bool VOLUME = false;
layout(constant_id = 1) const uint REACH = 1;

const uint AROUND = VOLUME ? 27u : 9u;

// The pixel itself where there is no such neighbour.
uint neighbour(uint pixel, uvec3 position, uint nth)
{
    ivec3 offset = ivec3(nth % 3 == 0 ? 0 : int(nth % 3) * 2 - 3, int(nth / 3 % 3) - 1,
                         VOLUME ? int(nth / 9) - 1 : 0);
    if (abs(offset.x) + abs(offset.y) + abs(offset.z) > REACH)
        return pixel;
    uvec3 moved = position + uvec3(offset), size = grid_size();
    [[unroll]] for (uint axis = 0; axis < 3; axis++) {
        if (moved[axis] >= size[axis] && (args.periodic >> axis & 1) == 0)
            return pixel;
        if (moved[axis] >= size[axis])
            moved[axis] = offset[axis] < 0 ? size[axis] - 1 : 0;
    }
    moved -= position;
    return pixel + moved.x + (moved.y + moved.z * size.y) * size.x;
}
