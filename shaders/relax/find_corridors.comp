// Marks and counts the corridor pixels, and counts all the foreground that is not yet reached.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/relax/args.h"
#define ARGS relax_args
#include "shaders/common/kernel.glsl"
#include "shaders/relax/corridors.glsl"

shared uint words[GROUP_SIZE / 32], unreached;

void run()
{
    if (local_index < GROUP_SIZE / 32)
        words[local_index] = 0;
    if (local_index == 0)
        unreached = 0;
    barrier();
    uint pixel = item_index();
    if (pixel < item_count && is_foreground(pixel) && args.distances.at[pixel] == NONE) {
        uvec2 two;
        atomicAdd(unreached, 1);
        // The target stays a junction, so that its distance can end the search.
        if (open_neighbours(pixel, two) == 2 && pixel != args.target)
            atomicOr(words[local_index / 32], 1u << pixel % 32);
    }
    barrier();
    if (pixel < item_count && pixel % 32 == 0) {
        args.corridors.at[pixel / 32] = words[local_index / 32];
        args.ranks.at[pixel / 32] = bitCount(words[local_index / 32]);
    }
    if (local_index == 0 && unreached != 0)
        atomicAdd(args.state.of.unreached, unreached);
}
