// Numbers the runs of a tile, and writes a label for each run that starts in it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/runs/args.h"
#define ARGS write_args
#include "shaders/common/kernel.glsl"
#include "shaders/runs/number_tile.glsl"

void run()
{
    tile own = tile_at(group_index());
    uint starts = number_tile(own).y;
    if (starts == 0)
        return;
    uvec3 place = place_in_tile(local_index);
    uint pixel = row_of(own, place) * args.forest.width + (own.corner.x + place.x) * 32;
    uint flat_starts = args.starts.roots.at[pixel / 32], bit = pixel % 32;
    uint run = BITS_BEFORE(args.starts, pixel / 32) + bitCount(flat_starts & (1u << bit) - 1);
    uint continued = starts & ~(flat_starts >> bit) & 1; // so an earlier word writes it
    for (uint ordinal = continued; ordinal < bitCount(starts); ordinal++)
        args.labels.at[run++] = labels[local_index * LOCAL_STRIDE + ordinal];
}
