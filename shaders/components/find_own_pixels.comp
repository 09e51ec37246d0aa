// Finds the first pixel that was not filled in, of each component and of each image.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/components/args.h"
#define ARGS own_pixel_args
#include "shaders/common/kernel.glsl"
#include "shaders/label_runs/planes.glsl"

void lower(uint entry, uint pixel)
{
    if (pixel < args.firsts.at[entry])
        atomicMin(args.firsts.at[entry], pixel);
}

void run()
{
    uint word = item_index();
    if (word >= item_count)
        return;
    for (pieces rest = pieces_of(word); rest.starts != 0;) {
        uint run, bits = take_piece(rest, run), own = bits & args.own.at[word];
        uint pixel = word * 32 + (own != 0 ? findLSB(own) : NOT_OWN + findLSB(bits));
        if (args.labels.at[run] != 0)
            lower(args.labels.at[run] - 1, pixel);
        if (own != 0)
            lower(args.component_count + pixel / args.item_size, pixel);
    }
}
