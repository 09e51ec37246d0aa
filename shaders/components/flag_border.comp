// Flags the components that have a pixel at either end of one of the axes.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/components/args.h"
#define ARGS border_args
#include "shaders/common/kernel.glsl"
#include "shaders/label_runs/grid.glsl"
#include "shaders/label_runs/planes.glsl"

void run()
{
    uint word = item_index(), run;
    if (word >= item_count)
        return;
    uvec3 counts = uvec3(args.axes) >> uvec3(0, 1, 2) & 1, origin = position_of(word * 32);
    for (pieces rest = pieces_of(word); rest.starts != 0;) {
        uint bits = take_piece(rest, run);
        uvec3 first = position_in_word(word, origin, findLSB(bits));
        uvec3 stop = first + uvec3(bitCount(bits), 1, 1);
        uvec3 at_end = uvec3(equal(first, uvec3(0))) | uvec3(equal(stop, grid_size()));
        if ((at_end & counts) != uvec3(0) && args.labels.at[run] != 0)
            args.touches.at[args.labels.at[run] - 1] = NONE;
    }
}
