// The exclusive prefix sum of each block, by Blelloch's two sweeps, and each block's total.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/scan/args.h"
#define ARGS prefix_sum_args
#include "shaders/common/kernel.glsl"

shared uint tree[SCAN_BLOCK];

void run()
{
    uint first = group_index() * SCAN_BLOCK;
    for (uint i = local_index; i < SCAN_BLOCK; i += GROUP_SIZE)
        tree[i] = first + i < args.count ? args.values.at[first + i] : 0;

    for (uint span = 1; span < SCAN_BLOCK; span *= 2) {
        barrier();
        uint right = 2 * span * (local_index + 1) - 1;
        if (right < SCAN_BLOCK)
            tree[right] += tree[right - span];
    }
    if (local_index == 0) { // which wrote the total itself
        args.block_totals.at[group_index()] = tree[SCAN_BLOCK - 1];
        tree[SCAN_BLOCK - 1] = 0;
    }
    for (uint span = SCAN_BLOCK / 2; span > 0; span /= 2) {
        uint right = 2 * span * (local_index + 1) - 1;
        if (right < SCAN_BLOCK) {
            uint left_total = tree[right - span];
            tree[right - span] = tree[right];
            tree[right] += left_total;
        }
        barrier();
    }

    for (uint i = local_index; i < SCAN_BLOCK; i += GROUP_SIZE)
        if (first + i < args.count)
            args.sums.at[first + i] = tree[i];
}
