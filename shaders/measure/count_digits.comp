// Counts the next digit of the intensities that could still be a component's middle ones.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/measure/args.h"
#define ARGS median_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/pixels.glsl"
#include "shaders/measure/keys.glsl"

const uint MAXIMA = 0, SUM_WORDS = 1, LOADS = 4;
#include "shaders/measure/tally.glsl"

// While the two middle keys start alike, the lower one's counts serve both.
uint row_of(uint pixel, out uvec2 key)
{
    uint component = args.labels.at[pixel] - 1, first = component * MEDIAN_WORDS;
    key = key_at(pixel);
    if (component == NONE || !has_data(pixel))
        return NONE;
    if (!has_value(pixel))
        args.medians.at[first + MEDIAN_HAS_NAN] = 1;
    uvec4 known = VIEW(Quads, args.medians).at[(first + MEDIAN_KEYS) / 4];
    uvec2 top = wide_right(key, args.shift);
    uint digit = top.x % MEDIAN_DIGITS;
    top = wide_left(top - uvec2(digit, 0), args.shift);
    if (top != known.xy && top != known.zw)
        return NONE;
    return (2 * component + uint(top != known.xy)) * MEDIAN_DIGITS + digit;
}

void begin_row(uint row)
{
}

void tally_pixel(uint pixel, uint row, uvec2 key)
{
    add(0, 1, uvec4(1, 0, 0, 0));
}
