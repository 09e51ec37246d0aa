// Gives each wanted run the label of its first pixel, from dense labels or from other runs.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/label_runs/args.h"
#define ARGS sample_args
#include "shaders/common/kernel.glsl"
#include "shaders/label_runs/planes.glsl"

layout(constant_id = 0) const bool DENSE = false;

uint label_at(uint pixel)
{
    if (DENSE)
        return args.labels.at[pixel];
    return is_in_mask(pixel) ? args.labels.at[run_at(pixel)] : 0;
}

void run()
{
    uint word = item_index();
    if (word >= item_count)
        return;
    uint run = BITS_BEFORE(args.wanted, word);
    for (uint starts = args.wanted.roots.at[word]; starts != 0; starts &= starts - 1)
        args.samples.at[run++] = label_at(word * 32 + findLSB(starts));
}
