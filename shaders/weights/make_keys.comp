// Turns float32 or float64 weights into keys, in integer arithmetic.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/weights/args.h"
#define ARGS weight_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/wide.glsl"

const uint SIGN = 0x80000000u;

// The magnitude of a float32, as that of a float64.
uvec2 widen(uint magnitude)
{
    if (magnitude == 0)
        return uvec2(0);
    int shift = max(23 - findMSB(magnitude), 0); // that makes a subnormal normal
    uint rebias = magnitude >= 0x7f800000u ? 2047 - 255 : 1023 - 127 - shift;
    return wide_left(uvec2(magnitude << shift, 0), 29) + uvec2(0, rebias << 20);
}

void run()
{
    uint i = item_index();
    if (i >= item_count)
        return;
    uint top = args.given.at[args.wide != 0 ? 2 * i + 1 : i];
    uvec2 key = args.wide != 0 ? uvec2(args.given.at[2 * i], top & ~SIGN) : widen(top & ~SIGN);
    if (wide_less(uvec2(0, 0x7ff00000u), key))
        key = uvec2(0);
    else if (top >= SIGN && key != uvec2(0))
        key = ~(key | uvec2(0, SIGN));
    else
        key.y |= SIGN;
    args.keys.at[i] = key;
}
