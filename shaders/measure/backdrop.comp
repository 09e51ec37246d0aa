// Gives each pixel of the input a colour to be shown in, as 0xRRGGBB: its own, or a shade of grey.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/measure/args.h"
#define ARGS backdrop_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/pixels.glsl"
#include "shaders/measure/keys.glsl"

layout(constant_id = 1) const bool COLOUR = false;

uint colour_of(uint pixel)
{
    uvec2 value = stored_value(0, 0, pixel);
    if (COLOUR && PIXEL_SIZE == 8)
        return (value.y & 0xff00) << 8 | value.x >> 16 & 0xff00 | value.x >> 8 & 0xff;
    if (COLOUR)
        return value.x;
    uint shade = 0;
    [[unroll]] for (uint step = SHADES / 2; step > 0; step /= 2)
        shade += wide_less(args.edges.at[shade + step], key_of(value)) ? step : 0;
    return shade * 0x010101;
}

void run()
{
    if (item_index() < item_count)
        args.colours.at[item_index()] = has_value(item_index()) ? colour_of(item_index()) : 0;
}
