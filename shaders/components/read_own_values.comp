// Reads each component's value at the pixel that find_own_pixels found.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/components/args.h"
#define ARGS own_value_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/pixels.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uint pixel = args.firsts.at[item_index()];
    if (pixel >= NOT_OWN) // its image has one, since no hole fills a whole image
        pixel = args.firsts.at[item_count + (pixel - NOT_OWN) / args.item_size];
    args.values.at[item_index()] = stored_value(0, 0, pixel);
}
