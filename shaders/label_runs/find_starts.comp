// Marks the first pixel of each run, and clears the mask past the last pixel.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/label_runs/args.h"
#define ARGS start_args
#include "shaders/common/kernel.glsl"

layout(constant_id = 0) const uint BREAKS = BREAKS_NONE;

void run()
{
    uint word = item_index();
    if (word >= item_count)
        return;
    uint mask = args.mask.at[word], previous = word > 0 ? args.mask.at[word - 1] : 0;
    if (args.pixel_count - word * 32 < 32) {
        mask &= (1u << args.pixel_count % 32) - 1;
        args.mask.at[word] = mask;
    }
    uint breaks = ~(mask << 1 | previous >> 31);
    if (BREAKS != BREAKS_NONE)
        breaks |= BREAKS == BREAKS_WHERE_SET ? args.breaks.at[word] : ~args.breaks.at[word];
    uint into_row = word * 32 % args.row;
    for (uint bit = into_row == 0 ? 0 : args.row - into_row; bit < 32; bit += args.row)
        breaks |= 1u << bit;
    args.starts.at[word] = mask & breaks;
}
