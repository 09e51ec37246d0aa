// One iteration on one tile: each pixel takes the least label of itself and its four neighbours.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/propagate/args.h"
#define ARGS propagate_args
#include "shaders/common/kernel.glsl"

layout(constant_id = 0) const uint HOP = HOP_NONE;
layout(constant_id = 1) const uint MERGE = MERGE_NONE;

const uint STRIDE = TILE_SIDE + 2; // with the halo
shared uint tile[STRIDE * STRIDE];

#define background (args.width * args.height)

uint cell_of(uint invocation)
{
    return (invocation / TILE_SIDE + 1) * STRIDE + invocation % TILE_SIDE + 1;
}

void load_tile(uvec2 corner)
{
    for (uint cell = local_index; cell < STRIDE * STRIDE; cell += GROUP_SIZE) {
        // Left of and above the image, these wrap round to values that are too large.
        uint x = corner.x + cell % STRIDE - 1, y = corner.y + cell / STRIDE - 1;
        tile[cell] = background;
        if (x < args.width && y < args.height)
            tile[cell] = args.labels.at[y * args.width + x];
    }
}

void hop_serially()
{
    uint last_label = background, grandparent = background;
    for (uint invocation = 0; invocation < TILE_SIDE * TILE_SIDE; invocation++) {
        uint cell = cell_of(invocation), label = tile[cell];
        if (label == background)
            continue;
        if (label != last_label)
            grandparent = args.labels.at[label];
        last_label = label;
        tile[cell] = grandparent;
    }
}

void lower(uint slot, uint label)
{
    if (MERGE == MERGE_ATOMIC)
        atomicMin(args.labels.at[slot], label);
    else
        args.labels.at[slot] = min(args.labels.at[slot], label);
}

void run()
{
    if (args.iteration > 0 && args.changed.at[args.iteration - 1] == 0)
        return; // the run ended earlier in this submission

    uint tiles_across = divide_up(args.width, TILE_SIDE), cell = cell_of(local_index);
    uvec2 corner = uvec2(group_index() % tiles_across, group_index() / tiles_across) * TILE_SIDE;
    load_tile(corner);
    barrier();
    uint old_label = tile[cell];

    if (HOP == HOP_SERIAL) {
        barrier(); // every old label is noted before one invocation overwrites them all
        if (local_index == 0)
            hop_serially();
    } else if (HOP == HOP_PARALLEL && old_label != background) {
        tile[cell] = args.labels.at[old_label];
    }
    if (HOP != HOP_NONE)
        barrier();

    uint label = min(min(tile[cell - 1], tile[cell + 1]),
                     min(min(tile[cell - STRIDE], tile[cell + STRIDE]), tile[cell]));
    if (old_label == background || label == old_label)
        return;
    args.changed.at[args.iteration] = 1;
    uint pixel =
        (corner.y + local_index / TILE_SIDE) * args.width + corner.x + local_index % TILE_SIDE;
    if (MERGE == MERGE_NONE) {
        args.labels.at[pixel] = label;
    } else {
        lower(old_label, label);
        lower(pixel, label);
    }
}
