// Tallies the least and greatest intensity of each component or image, and the exact sums.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/measure/args.h"
#define ARGS intensity_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/pixels.glsl"
#include "shaders/measure/keys.glsl"

layout(constant_id = 1) const bool LEADING = false;
layout(constant_id = 2) const bool BY_ITEM = false; // a row for each image, of its finite pixels
layout(constant_id = 3) const uint TERM_WORDS = 0;
layout(constant_id = 4) const uint SQUARE_WORDS = 0;
layout(constant_id = 5) const uint COUNT_WORDS = 0;
layout(constant_id = 6) const uint AXES = 0; // of a weighted centroid

const uint FIRST_AXIS = TERM_WORDS + SQUARE_WORDS + COUNT_WORDS;
const uint AXIS_WORDS = COORDINATE_WORDS + TERM_WORDS + 1;
const uint MAXIMA = INTENSITY_MAXIMA + uint(LEADING), SUM_WORDS = FIRST_AXIS + AXES * AXIS_WORDS;
const uint LOADS = AXES > 0 ? 1u : 4u; // so many sums, four times over, take long to compile
#include "shaders/measure/tally.glsl"

uint leads[LEAD_WORDS];

uint row_of(uint pixel, out uvec2 key)
{
    key = key_at(pixel);
    if (BY_ITEM)
        return has_finite_value(pixel) ? pixel / args.walk.item_size : NONE;
    return has_data(pixel) ? args.labels.at[pixel] - 1 : NONE;
}

void begin_row(uint row)
{
    if (!LEADING && (PIXEL_SIZE == 8 || format_is(FORMAT_FLOAT)))
        [[unroll]] for (uint i = 0; i < LEAD_WORDS; i++)
            leads[i] = args.leads.at[row * LEAD_WORDS + i];
}

uint exponent_of(uvec2 magnitude)
{
    return max(magnitude.y >> 20, 1);
}

uvec2 term_of(uvec2 key)
{
    if (!format_is(FORMAT_FLOAT))
        return key;
    uvec2 magnitude = magnitude_as_double(key), middle = uvec2(0, 1u << 31);
    uvec2 aligned = wide_right(significand_of(magnitude),
                               min(leads[LEAD_EXPONENT] - exponent_of(magnitude), 63));
    return wide_less(key, sign_bit()) ? wide_subtract(middle, aligned) : wide_add(middle, aligned);
}

void add_square(uvec2 term)
{
    uvec4 outer = uvec4(0), inner = uvec4(0);
    umulExtended(term.x, term.x, outer.y, outer.x);
    if (TERM_WORDS > 2) {
        umulExtended(term.y, term.y, outer.w, outer.z);
        umulExtended(term.x, term.y, inner.y, inner.x);
        add(TERM_WORDS + 1, SQUARE_WORDS - 1,
            uvec4(inner.x << 1, inner.y << 1 | inner.x >> 31, inner.y >> 31, 0));
    }
    add(TERM_WORDS, SQUARE_WORDS, outer);
}

void add_moments(uvec3 position, uvec2 term)
{
    [[unroll]] for (uint axis = 0; axis < AXES; axis++) {
        uint first = FIRST_AXIS + axis * AXIS_WORDS;
        uvec4 lower = uvec4(0), upper = uvec4(0);
        umulExtended(term.x, position[axis], lower.y, lower.x);
        umulExtended(term.y, position[axis], upper.z, upper.y);
        add(first, COORDINATE_WORDS, uvec4(position[axis], 0, 0, 0));
        add(first + COORDINATE_WORDS, TERM_WORDS + 1, lower);
        if (TERM_WORDS > 2)
            add(first + COORDINATE_WORDS, TERM_WORDS + 1, upper);
    }
}

void tally_pixel(uint pixel, uint row, uvec2 key)
{
    if (LEADING) {
        raise(INTENSITY_NOT_LEAST, ~key.y);
        raise(INTENSITY_GREATEST, key.y);
        if (format_is(FORMAT_FLOAT)) // the last of the maxima, which is LEAD_EXPONENT here
            raise(MAXIMA - 1, exponent_of(magnitude_as_double(key)));
        return;
    }
    if (PIXEL_SIZE < 8 || ~key.y == leads[INTENSITY_NOT_LEAST])
        raise(INTENSITY_NOT_LEAST, ~key.x);
    if (PIXEL_SIZE < 8 || key.y == leads[INTENSITY_GREATEST])
        raise(INTENSITY_GREATEST, key.x);
    if (SUM_WORDS > 0) {
        uvec2 term = term_of(key);
        add(0, TERM_WORDS, uvec4(term, 0, 0));
        add_square(term);
        add(TERM_WORDS + SQUARE_WORDS, COUNT_WORDS, uvec4(1, 0, 0, 0));
        add_moments(position_of(pixel), term);
    }
}
