// Writes each pixel's value from its run's. Neighbouring invocations write neighbouring quads.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/label_runs/args.h"
#define ARGS paint_args
#include "shaders/common/kernel.glsl"
#include "shaders/label_runs/planes.glsl"

layout(constant_id = 0) const uint VALUE_SIZE = 4;
layout(constant_id = 1) const uint PIXEL_SIZE = 4;

uvec2 value_of(uint run)
{
    if (VALUE_SIZE == 1)
        return uvec2(args.values.at[run / 4] >> (run % 4 * 8) & 255, 0);
    if (VALUE_SIZE == 2)
        return uvec2(args.values.at[run / 2] >> (run % 2 * 16) & 65535, 0);
    return VALUE_SIZE == 4 ? uvec2(args.values.at[run], 0) : VIEW(Pairs, args.values).at[run];
}

void store_quad(uint quad, uvec4 low, uvec4 high)
{
    if (PIXEL_SIZE == 1) {
        args.pixels.at[quad] = low.x | low.y << 8 | low.z << 16 | low.w << 24;
    } else if (PIXEL_SIZE == 2) {
        VIEW(Pairs, args.pixels).at[quad] = low.xz | low.yw << 16;
    } else if (PIXEL_SIZE == 4) {
        VIEW(Quads, args.pixels).at[quad] = low;
    } else {
        VIEW(Quads, args.pixels).at[2 * quad] = uvec4(low.x, high.x, low.y, high.y);
        VIEW(Quads, args.pixels).at[2 * quad + 1] = uvec4(low.z, high.z, low.w, high.w);
    }
}

void run()
{
    uint first = group_index() * GROUP_SIZE * PAINT_ROUNDS + local_index;
    uint last = (args.pixel_count - 1) / 4, bit = local_index % 8 * 4;
    uvec4 low[PAINT_ROUNDS], high[PAINT_ROUNDS];
    // Every load comes before the first store, so that they overlap.
    [[unroll]] for (uint nth = 0; nth < PAINT_ROUNDS; nth++) {
        uint word = min(first + nth * GROUP_SIZE, last) / 8;
        uint mask = args.runs.mask.at[word] >> bit, run = run_at(word * 32 + bit);
        uint starts = args.runs.starts.roots.at[word] >> bit;
        [[unroll]] for (uint i = 0; i < 4; i++) {
            run += i > 0 ? starts >> i & 1 : 0;
            uvec2 value = uvec2(0);
            if ((mask >> i & 1) != 0)
                value = value_of(run);
            low[nth][i] = value.x;
            high[nth][i] = value.y;
        }
    }
    [[unroll]] for (uint nth = 0; nth < PAINT_ROUNDS; nth++)
        if (first + nth * GROUP_SIZE <= last)
            store_quad(first + nth * GROUP_SIZE, low[nth], high[nth]);
}
