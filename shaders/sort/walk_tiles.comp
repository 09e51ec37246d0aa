// Counts a tile's digits, or moves its keys, in one invocation. That takes a fraction of the visits
// to memory that a workgroup needs to rank them together, and a software driver pays for each.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/sort/args.h"
#define ARGS sort_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/wide.glsl"

layout(constant_id = 0) const bool MOVES = false;
layout(constant_id = 1) const bool WIDE = false;
layout(constant_id = 2) const bool HAS_VALUES = false;

shared uint cursors[GROUP_SIZE * DIGITS];

void run()
{
    uint tile = item_index(), own = local_index * DIGITS;
    if (tile >= args.tile_count)
        return;
    for (uint digit = 0, before = 0; digit < DIGITS; digit++) {
        cursors[own + digit] = MOVES ? before + args.counts.at[digit * args.tile_count + tile] : 0;
        before += MOVES ? args.totals.at[digit] : 0;
    }
    uint first = tile * SORT_TILE, end = first + min(args.count - first, SORT_TILE);
    for (uint from = first; from < end; from++) {
        uvec2 key = WIDE ? VIEW(Pairs, args.keys).at[from] : uvec2(args.keys.at[from], 0);
        uint to = cursors[own + (wide_right(key, args.shift).x & args.mask)]++;
        if (MOVES && WIDE)
            VIEW(Pairs, args.moved_keys).at[to] = key;
        else if (MOVES)
            args.moved_keys.at[to] = key.x;
        if (HAS_VALUES)
            args.moved_values.at[to] = args.values.at[from];
    }
    for (uint digit = 0; !MOVES && digit < DIGITS; digit++)
        args.counts.at[digit * args.tile_count + tile] = cursors[own + digit];
}
