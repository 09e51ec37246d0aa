// Finds the first pixel of each hole's rim, and notes the rims that have several values.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/holes/args.h"
#define ARGS rim_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/pixels.glsl"
#include "shaders/label_runs/grid.glsl"

layout(constant_id = 1) const uint STEP = COMPARE_ALL;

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
    if (STEP == COMPARE_ALL)
        args.notes.at[0] = 1;
}

// A pixel beyond the hole's box cannot be on an island.
void note_outer_mass(uint hole, uint pixel, uint axis, uint along)
{
    uint record = hole * FULL_RECORD + axis, mass = args.masses.at[pixel];
    if (along >= ~args.records.at[record + RECORD_NOT_LEAST] &&
        along <= args.records.at[record + RECORD_GREATEST])
        return;
    uint before = atomicCompSwap(args.notes.at[hole], 0, mass);
    if (before != 0 && before != mass)
        atomicMax(args.notes.at[hole], SEVERAL_MASSES);
}

bool is_on_island(uint hole, uint pixel)
{
    uint outer = args.notes.at[hole];
    return outer != 0 && outer != SEVERAL_MASSES && outer != args.masses.at[pixel];
}

// A hole reaches the end of an axis only if that wraps, or has the length 1.
void visit_faces(uint hole, uint pixel)
{
    uvec3 size = grid_size(), position = position_of(pixel);
    uvec3 strides = uvec3(1, size.x, size.x * size.y);
    for (uint face = 0; face < 6; face++) {
        uint axis = face / 2, along = (position[axis] + (face % 2 == 0 ? 1 : size[axis] - 1)) % size[axis];
        uint beside = pixel + (along - position[axis]) * strides[axis];
        if (args.holes.at[beside] != 0)
            continue;
        if (STEP == FIND_OUTER_MASS)
            note_outer_mass(hole, beside, axis, along);
        else if (STEP == COMPARE_ALL || !is_on_island(hole, beside))
            compare(hole, beside);
    }
}

void run()
{
    uint pixel = item_index();
    if (pixel >= item_count || args.holes.at[pixel] == 0)
        return;
    uint hole = args.holes.at[pixel] - 1;
    if (args.states.at[hole] <= LAST_DONOR)
        visit_faces(hole, pixel);
}
