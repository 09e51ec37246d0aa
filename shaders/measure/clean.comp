// Copies the input, with what was dropped blanked, and each pixel that a component has gained given
// that component's value. An invocation writes a word, or a pixel if that is larger.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/measure/args.h"
#define ARGS clean_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/pixels.glsl"
#include "shaders/measure/keys.glsl"

layout(constant_id = 1) const bool GAINED = false;
layout(constant_id = 2) const bool GROWN = false;
layout(constant_id = 3) const bool SIEVED = false;
layout(constant_id = 4) const bool HAS_PLANE = false;

uvec2 cleaned_value(uint pixel)
{
    uint label = args.labels.at[pixel], heir = 0;
    uvec2 key;
    bool foreground = HAS_PLANE ? plane_bit(args.foreground, pixel) : read_pixel(0, 0, pixel, key);
    if (label != 0) {
        if (GAINED && (!foreground || (GROWN && args.kept.at[pixel] != label)))
            return args.values.at[label - 1];
        return stored_value(0, 0, pixel);
    }
    if (SIEVED)
        heir = args.heirs.at[pixel];
    if (heir != 0 && heir != KEEPS_ITS_VALUE)
        return args.values.at[heir - 1];
    if (!has_data(pixel))
        return args.blanks.at[pixel / args.item_size].zw;
    if (foreground && heir == 0)
        return args.blanks.at[pixel / args.item_size].xy;
    return stored_value(0, 0, pixel);
}

void run()
{
    if (item_index() >= item_count)
        return;
    if (PIXEL_SIZE == 8) {
        VIEW(Pairs, args.cleaned).at[item_index()] = cleaned_value(item_index());
        return;
    }
    uint bits = 8 * max(PIXEL_SIZE, 1), word = 0;
    [[unroll]] for (uint i = 0; i < 32 / bits; i++)
        word |= cleaned_value(min(item_index() * (32 / bits) + i, args.count - 1)).x << (i * bits);
    args.cleaned.at[item_index()] = word;
}
