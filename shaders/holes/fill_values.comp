// Copies an image with each filled hole in the value of its rim. An invocation makes one word.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/holes/args.h"
#define ARGS hole_value_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/pixels.glsl"

const uint PIXEL_BITS = PIXEL_SIZE == 0 ? 1u : 8 * PIXEL_SIZE;
const uint PIXELS = PIXEL_BITS < 32 ? 32 / PIXEL_BITS : 1u; // in a word

// The pixel whose value this one takes.
uint donor_of(uint pixel)
{
    if (pixel >= args.pixel_count || args.holes.at[pixel] == 0)
        return pixel;
    if (uvec2(args.allowed) != uvec2(0) && !plane_bit(args.allowed, pixel))
        return pixel;
    uint state = args.states.at[args.holes.at[pixel] - 1];
    return state <= LAST_DONOR && state != 0 ? LAST_DONOR - state : pixel;
}

void run()
{
    uint index = item_index(), word = 0;
    if (index >= item_count)
        return;
    if (PIXEL_SIZE == 8) {
        VIEW(Pairs, args.filled).at[index] = stored_value(0, 0, donor_of(index));
        return;
    }
    for (uint i = 0; i < PIXELS; i++) {
        uint donor = donor_of(index * PIXELS + i);
        uint value = PIXEL_SIZE == 0 ? uint(plane_bit(args.source.pixels, donor))
                                     : stored_value(0, 0, donor).x;
        word |= value << i * PIXEL_BITS;
    }
    args.filled.at[index] = word;
}
