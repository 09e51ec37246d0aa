// Copies the input, with dropped components blanked and filled holes given the value of their
// component's first pixel. An invocation writes a word, or a pixel if that is larger.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/measure/args.h"
#define ARGS clean_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/pixels.glsl"
#include "shaders/components/args.h"
#include "shaders/measure/keys.glsl"

layout(constant_id = 1) const bool FILLED = false;
layout(constant_id = 2) const bool OWN_THRESHOLDS = false;

uvec2 cleaned_value(uint pixel)
{
    uint label = args.labels.at[pixel], item = pixel / args.item_size;
    uvec2 key;
    bool foreground = read_pixel(0, 0, pixel, key);
    if (OWN_THRESHOLDS)
        foreground =
            has_value(pixel) && wide_less(args.thresholds.at[item], key) != (args.invert != 0);
    if (foreground && label == 0)
        return value_of(args.blanks.at[item]);
    if (FILLED && !foreground && label != 0)
        pixel = ~args.records.at[(label - 1) * SHORT_RECORD + RECORD_NOT_FIRST];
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
