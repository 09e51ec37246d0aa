// One workgroup guesses the largest component: the commonest parent in a sample of vertices.
// A wrong guess only costs time.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/union_find/args.h"
#define ARGS union_args
#include "shaders/common/kernel.glsl"

shared uint sampled[GROUP_SIZE], best;

void run()
{
    uint own = args.parents.at[local_index * 0x9e3779b1u % args.vertex_count], votes = 0;
    sampled[local_index] = own;
    if (local_index == 0)
        best = 0;
    barrier();
    for (uint i = 0; i < GROUP_SIZE; i++)
        votes += uint(sampled[i] == own);
    atomicMax(best, votes * GROUP_SIZE + local_index);
    barrier();
    if (local_index == 0) {
        args.plan.at[PLAN_GIANT] = sampled[best % GROUP_SIZE];
        set_dispatch(args.plan, PLAN_DISPATCH, 0);
    }
}
