// Packs the foreground into bits, without a gap between rows, so that any shape costs the same.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/search/args.h"
#define ARGS pixel_bits_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/pixels.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uint first = item_index() * 32, row = first / args.width, x = first % args.width, bits = 0;
    for (uint i = 0; i < min(args.pixel_count - first, 32); i++) {
        uvec2 key;
        bits |= read_pixel(args.width, row, x, key) ? 1u << i : 0;
        row += uint(x + 1 == args.width);
        x = x + 1 == args.width ? 0 : x + 1;
    }
    args.bits.at[item_index()] = bits;
}
