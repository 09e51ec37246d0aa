// Finds the first pixel beside each hole, and keeps those open that touch several values.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/holes/args.h"
#define ARGS rim_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/pixels.glsl"
#include "shaders/label_runs/grid.glsl"
#include "shaders/label_runs/planes.glsl"

// Every pixel of a rim but one is compared with another that came before, so that none is missed.
void add_to_rim(uint hole, uint pixel)
{
    uint state = VIEW(LiveWords, args.states).at[hole];
    if (state < LAST_DONOR - pixel)
        state = atomicMax(args.states.at[hole], LAST_DONOR - pixel);
    if (state != 0 && state != STAYS_OPEN &&
        key_of(stored_value(0, 0, pixel)) != key_of(stored_value(0, 0, LAST_DONOR - state)))
        atomicMax(args.states.at[hole], STAYS_OPEN);
}

// A hole reaches the end of an axis only if that wraps.
void visit_faces(uint hole, uint pixel)
{
    uvec3 size = grid_size(), position = position_of(pixel);
    uvec3 strides = uvec3(1, size.x, size.x * size.y);
    for (uint face = 0; face < 6; face++) {
        uint axis = face / 2, step = face % 2 == 0 ? 1 : size[axis] - 1;
        uint beside = pixel + ((position[axis] + step) % size[axis] - position[axis]) * strides[axis];
        if (!is_in_mask(beside))
            add_to_rim(hole, beside);
    }
}

void run()
{
    uint pixel = item_index();
    if (pixel >= item_count || !is_in_mask(pixel))
        return;
    uint hole = args.labels.at[run_at(pixel)] - 1;
    if (args.states.at[hole] != STAYS_OPEN)
        visit_faces(hole, pixel);
}
