// Sets the pixels of the holes that are filled in a flat bit plane.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/holes/args.h"
#define ARGS hole_args
#include "shaders/common/kernel.glsl"
#include "shaders/label_runs/planes.glsl"

layout(constant_id = 0) const bool BY_VALUE = false;

void run()
{
    uint word = item_index(), filled = 0;
    if (word >= item_count)
        return;
    for (pieces rest = pieces_of(word); rest.starts != 0;) {
        uint run, bits = take_piece(rest, run), state = args.states.at[args.labels.at[run] - 1];
        if (state <= LAST_DONOR && (!BY_VALUE || state != 0))
            filled |= bits;
    }
    if (uvec2(args.allowed) != uvec2(0))
        filled &= args.allowed.at[word];
    args.filled.at[word] |= filled;
}
