// Counts the edges of each band or, once they are counted, moves them there, heaviest band first.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/weights/args.h"
#define ARGS band_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/group_sum.glsl"
#include "shaders/common/wide.glsl"

layout(constant_id = 0) const bool PLACES = false;

shared uvec2 thresholds[MAX_THRESHOLDS];
shared uint in_band[MAX_THRESHOLDS + 2]; // this workgroup's count, and then where its edges go

uint band_of(uvec2 key)
{
    uint band = 0;
    for (uint step = 1u << findMSB(args.threshold_count); step > 0; step /= 2)
        if (band + step <= args.threshold_count && wide_less(key, thresholds[band + step - 1]))
            band += step;
    return band + uint(key == uvec2(0));
}

void run()
{
    const uint bands = args.threshold_count + 2;
    uint first = group_index() * GROUP_SIZE * BANDED_AT_ONCE + local_index;
    if (local_index < args.threshold_count)
        thresholds[local_index] = args.thresholds.at[local_index];
    for (uint band = local_index; band < bands; band += GROUP_SIZE)
        in_band[band] = 0;
    uvec2 keys[BANDED_AT_ONCE];
    [[unroll]] for (uint i = 0; i < BANDED_AT_ONCE; i++)
        keys[i] = args.keys.at[min(first + i * GROUP_SIZE, args.edge_count - 1)];
    barrier();

    uvec2 places[BANDED_AT_ONCE]; // a band, and a rank in it
    [[unroll]] for (uint i = 0; i < BANDED_AT_ONCE; i++) {
        places[i] = uvec2(NONE);
        if (first + i * GROUP_SIZE < args.edge_count) {
            places[i].x = band_of(keys[i]);
            places[i].y = atomicAdd(in_band[places[i].x], 1);
        }
    }
    barrier();
    if (!PLACES) {
        for (uint band = local_index; band < bands; band += GROUP_SIZE)
            if (in_band[band] != 0)
                atomicAdd(args.counts.at[band], in_band[band]);
        return;
    }

    bool is_kept = local_index < args.threshold_count;
    uint ignored, start = group_exclusive_sum(is_kept ? args.counts.at[local_index] : 0, ignored);
    if (is_kept)
        in_band[local_index] = start + atomicAdd(args.placed.at[local_index], in_band[local_index]);
    barrier();
    [[unroll]] for (uint i = 0; i < BANDED_AT_ONCE; i++) {
        if (places[i].x >= args.threshold_count)
            continue;
        uint to = in_band[places[i].x] + places[i].y;
        args.kept_edges.at[to] = args.edges.at[first + i * GROUP_SIZE];
        if (args.keeps_keys != 0)
            args.kept_keys.at[to] = keys[i];
    }
}
