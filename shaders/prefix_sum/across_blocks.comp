// One workgroup turns the blocks' totals into the sum before each block.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/prefix_sum/args.h"
#define ARGS sum_args
#include "shaders/common/kernel.glsl"
#include "shaders/prefix_sum/quad_sums.glsl"

void run()
{
    Quads totals = VIEW(Quads, args.block_totals);
    uint block_count = divide_up(args.count, SUM_BLOCK), carried = 0;
    for (uint first = 0; first * 4 < block_count; first += GROUP_SIZE) {
        uint quad = first + local_index, total;
        uvec4 sums = exclusive_sums(load_quad(totals, quad, block_count), total);
        if (quad * 4 < block_count)
            totals.at[quad] = carried + sums;
        carried += total;
        barrier();
    }
    if (local_index == 0)
        args.total.at[0] = carried;
}
