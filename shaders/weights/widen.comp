// A float32 or float16 weight reaches every threshold that rounds to it. To keep that meaning among
// float64 weights, each becomes the greatest float64 that rounds to it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/weights/args.h"
#define ARGS widen_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/wide.glsl"

const uint SIGN = 0x80000000u, BIAS = 1023, INFINITE = 0x7ff00000u;
const uvec2 ONE = uvec2(1, 0);

// How many of a float64's low bits the narrow type lacks at this magnitude.
uint bits_dropped(uvec2 magnitude)
{
    uint exponent = magnitude.y >> 20, least_normal = BIAS + 2 - args.max_exponent;
    return 53 - args.digits + (least_normal - min(exponent, least_normal));
}

// A tie rounds to the even neighbour. The least subnormal has only its implicit bit.
uvec2 oddness(uvec2 magnitude)
{
    uint dropped = bits_dropped(magnitude);
    return uvec2(dropped == 52 ? 1 : wide_right(magnitude, dropped).x & 1, 0);
}

uvec2 greatest_rounding_to(uvec2 magnitude)
{
    if (magnitude == uvec2(0))
        return uvec2(0, (BIAS + 2 - args.max_exponent - args.digits) << 20);
    if (magnitude.y == INFINITE)
        return magnitude;
    uvec2 half_step = wide_left(ONE, bits_dropped(magnitude) - 1);
    return wide_subtract(wide_add(magnitude, half_step), oddness(magnitude));
}

uvec2 least_rounding_to(uvec2 magnitude)
{
    if (magnitude.y == INFINITE)
        magnitude.y = (BIAS + args.max_exponent) << 20;
    // The step below a power of two is the finer one.
    uvec2 half_step = wide_left(ONE, bits_dropped(wide_subtract(magnitude, ONE)) - 1);
    return wide_add(wide_subtract(magnitude, half_step), oddness(magnitude));
}

void run()
{
    if (item_index() >= item_count)
        return;
    uvec2 key = args.keys.at[item_index()];
    if (key.y >= SIGN)
        key = greatest_rounding_to(key ^ uvec2(0, SIGN)) | uvec2(0, SIGN);
    else if (key != uvec2(0))
        key = ~(least_rounding_to(~key ^ uvec2(0, SIGN)) | uvec2(0, SIGN));
    args.widened.at[item_index()] = key;
}
