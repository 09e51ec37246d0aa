// Turns rows of bits as files hold them, padded and highest bit first, into a flat plane.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/image/args.h"
#define ARGS flatten_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/wide.glsl"

uint lowest_first(uint word)
{
    uint reversed = bitfieldReverse(args.rows.at[word]);
    return reversed >> 24 | reversed >> 8 & 0xff00u | reversed << 8 & 0xff0000u | reversed << 24;
}

void run()
{
    if (item_index() >= item_count)
        return;
    uint first = item_index() * 32, wanted = min(args.pixel_count - first, 32);
    uint row = first / args.width, x = first % args.width, bits = 0;
    for (uint done = 0; done < wanted; row++, x = 0) {
        uint byte_index = row * divide_up(args.width, 8) + x / 8, word = byte_index / 4;
        uint length = min(args.width - x, wanted - done);
        uvec2 stored = uvec2(lowest_first(word), lowest_first(word + 1));
        bits |= (wide_right(stored, byte_index % 4 * 8 + x % 8).x & NONE >> (32 - length)) << done;
        done += length;
    }
    args.plane.at[item_index()] = bits;
}
