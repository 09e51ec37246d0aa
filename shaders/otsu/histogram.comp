// Counts each image's finite pixels: in a bin for each integer, or in FLOAT_BINS of equal width.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/otsu/args.h"
#define ARGS histogram_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/pixels.glsl"
#include "shaders/measure/keys.glsl"

const uint MAXIMA = 0, SUM_WORDS = 1, LOADS = 4;
#include "shaders/measure/tally.glsl"

uint row_of(uint pixel, out uvec2 key)
{
    key = key_at(pixel);
    uint item = pixel / args.walk.item_size, row = item * args.bins;
    if (format_is(FORMAT_FLOAT)) {
        [[unroll]] for (uint step = FLOAT_BINS / 2; step > 0; step /= 2)
            row += wide_less(key, args.edges.at[row + step]) ? 0 : step;
    } else {
        row += key.x - args.edges.at[item].x;
    }
    return has_finite_value(pixel) ? row : NONE;
}

void begin_row(uint row)
{
}

void tally_pixel(uint pixel, uint row, uvec2 key)
{
    add(0, 1, uvec4(1, 0, 0, 0));
}
