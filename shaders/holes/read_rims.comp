// Finds the first pixel of each hole's rim, and notes the rims that have several values.
// Or finds the first of its pixels that lies on the hole's wall.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/holes/args.h"
#define ARGS rim_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/pixels.glsl"
#include "shaders/label_runs/grid.glsl"

layout(constant_id = 1) const bool WALLS_ONLY = false;

// Every pixel of a rim but one is compared with another that came before, so that none is missed.
void compare(uint hole, uint pixel)
{
    uint state = VIEW(LiveWords, args.states).at[hole];
    if (state < LAST_DONOR - pixel)
        state = atomicMax(args.states.at[hole], LAST_DONOR - pixel);
    if (state == 0 || state > LAST_DONOR ||
        key_of(stored_value(0, 0, pixel)) == key_of(stored_value(0, 0, LAST_DONOR - state)))
        return;
    atomicMax(args.states.at[hole], MIXED_RIM);
    args.any_mixed.at[0] = 1;
}

// A hole reaches the end of an axis only if that wraps, or has the length 1.
void visit_faces(uint hole, uint pixel)
{
    uvec3 size = grid_size(), position = position_of(pixel);
    uvec3 strides = uvec3(1, size.x, size.x * size.y);
    for (uint face = 0; face < 6; face++) {
        uint axis = face / 2, step = face % 2 == 0 ? 1 : size[axis] - 1;
        uint beside = pixel + ((position[axis] + step) % size[axis] - position[axis]) * strides[axis];
        if (args.holes.at[beside] == 0 &&
            (!WALLS_ONLY || args.regions.at[beside] == args.walls.at[hole]))
            compare(hole, beside);
    }
}

void run()
{
    uint pixel = item_index();
    if (pixel >= item_count || args.holes.at[pixel] == 0)
        return;
    uint hole = args.holes.at[pixel] - 1;
    if (args.states.at[hole] <= LAST_DONOR && (!WALLS_ONLY || args.walls.at[hole] != OUTSIDE))
        visit_faces(hole, pixel);
}
