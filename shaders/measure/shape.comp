// Tallies each component's moments, and its outline or its exposed faces.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/measure/args.h"
#define ARGS shape_args
#include "shaders/common/kernel.glsl"

layout(constant_id = 0) const uint AXES = 2;

const uint MAXIMA = 0, SUM_WORDS = SHAPE_WORDS(AXES), LOADS = 1;
#include "shaders/measure/tally.glsl"

uint row_of(uint pixel, out uvec2 key)
{
    key = uvec2(0);
    return args.labels.at[pixel] - 1;
}

void begin_row(uint row)
{
}

bool is_inside(uint row, uint pixel, uvec3 position, ivec3 offset)
{
    uvec3 moves = uvec3(offset) * strides();
    return all(lessThan(position + uvec3(offset), extents())) &&
           args.labels.at[pixel + moves.x + moves.y + moves.z] - 1 == row;
}

// The half steps that scikit-image's `perimeter` gives to a pixel on the outline, by which of its
// neighbours are on it too (Benkrid, Crookes and Benkrid, 2000).
uvec3 half_steps(uint row, uint pixel, uvec3 position)
{
    // Bit 5 y + x, in a square of five around the pixel.
    const uint LEFT_RIGHT = 5u << 11, UP_DOWN = 1u << 7 | 1u << 17, CORNERS = 5u << 6 | 5u << 16;
    uint inside = 0;
    [[unroll]] for (int bit = 1; bit < 24; bit++)
        if (bit != 4 && bit != 20)
            inside |= uint(is_inside(row, pixel, position, ivec3(bit % 5 - 2, bit / 5 - 2, 0))) << bit;
    uint outline = inside & ~(inside << 1 & inside >> 1 & inside << 5 & inside >> 5);
    uvec2 sides = uvec2(bitCount(outline & LEFT_RIGHT), bitCount(outline & UP_DOWN));
    uint side_count = sides.x + sides.y, corners = bitCount(outline & CORNERS);
    if (side_count == 2 && corners <= 2)
        return uvec3(sides, 0);
    if (side_count == 3 && corners <= 2)
        return uvec3(sides & 2, 0);
    if (side_count == 1 && (corners == 1 || corners == 2))
        return uvec3(sides, 1);
    return uvec3(0, 0, side_count <= 1 && corners == side_count + 2 ? 2 : 0);
}

void tally_pixel(uint pixel, uint row, uvec2 key)
{
    uvec3 position = position_of(pixel), boundary = uvec3(0);
    [[unroll]] for (uint axis = 0; axis < AXES; axis++) {
        add(2 * axis, 2, uvec4(position[axis], 0, 0, 0));
        [[unroll]] for (uint other = 0; other < AXES; other++) {
            uvec4 product = uvec4(0);
            umulExtended(position[axis], position[other], product.y, product.x);
            if (other <= axis)
                add(SHAPE_PRODUCT(AXES, axis, other), 3, product);
        }
        ivec3 forward = ivec3(axis == 0, axis == 1, axis == 2);
        boundary[axis] = uint(!is_inside(row, pixel, position, forward)) +
                         uint(!is_inside(row, pixel, position, -forward));
    }
    if (AXES == 2 && boundary != uvec3(0))
        boundary = half_steps(row, pixel, position);
    [[unroll]] for (uint i = 0; i < 3; i++)
        add(SHAPE_BOUNDARY(AXES) + i, 1, uvec4(boundary[i], 0, 0, 0));
}
