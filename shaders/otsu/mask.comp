// Sets a bit for each pixel that is foreground by its own image's threshold.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/otsu/args.h"
#define ARGS threshold_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/pixels.glsl"
#include "shaders/measure/keys.glsl"

const uint WORDS = GROUP_SIZE / MASK_SHARERS;
shared uint words[WORDS];

void run()
{
    if (local_index < WORDS)
        words[local_index] = 0;
    barrier();
    uint bits = 0;
    [[unroll]] for (uint i = 0; i < 8; i++) {
        uint wanted = item_index() * 8 + i, pixel = min(wanted, args.count - 1);
        bool above = wide_less(args.thresholds.at[pixel / args.item_size], key_at(pixel));
        bits |= uint(above != (args.invert != 0) && has_value(pixel) && pixel == wanted) << i;
    }
    atomicOr(words[local_index / MASK_SHARERS], bits << (local_index % MASK_SHARERS * 8));
    barrier();
    uint word = group_index() * WORDS + local_index;
    if (local_index < WORDS && word < divide_up(args.count, 32))
        args.mask.at[word] = words[local_index];
}
