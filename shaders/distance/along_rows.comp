// Finds the nearest site in each pixel's own row, from the ends of the runs. An invocation takes
// four pixels.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/distance/args.h"
#define ARGS row_args
#include "shaders/common/kernel.glsl"
#include "shaders/distance/costs.glsl"
#include "shaders/label_runs/planes.glsl"

// The sites on either side of a pixel, whichever row they are in. `run` is the last that has begun.
uvec2 sites_around(uint pixel, bool in_run, uint run)
{
    if (in_run == NAMES_SITES)
        return uvec2(pixel);
    if (!NAMES_SITES)
        return args.ends.at[run] + uvec2(-1, 1);
    uvec2 sites = uvec2(NONE);
    if (run != NONE)
        sites.x = args.ends.at[run].y;
    if (run + 1 < args.run_count)
        sites.y = args.ends.at[run + 1].x;
    return sites;
}

void run()
{
    if (item_index() >= item_count)
        return;
    uint first = item_index() * 4, x = first % args.width, run = run_at(first);
    uint mask = args.runs.mask.at[first / 32] >> first % 32;
    uint starts = args.runs.starts.roots.at[first / 32] >> first % 32;
    uvec4 costs, sites;
    [[unroll]] for (uint i = 0; i < 4; i++) {
        uint pixel = first + i;
        run += i > 0 ? starts >> i & 1 : 0;
        uvec2 around = sites_around(pixel, (mask >> i & 1) != 0, run);
        uint left = around.x != NONE && pixel - around.x <= x ? pixel - around.x : NONE;
        uint right = around.y - pixel < args.width - x ? around.y - pixel : NONE;
        uint steps = min(left, right);
        costs[i] = stored_cost(steps == NONE ? NO_SITE : cost_at_steps(0, int(steps)));
        sites[i] = left <= right ? around.x : around.y;
        if (NAMES_SITES && LAST_AXIS && (steps == NONE || cost_at_steps(0, int(steps)) > args.limit))
            sites[i] = NONE;
        x = x + 1 == args.width ? 0 : x + 1;
    }
    if (!NAMES_SITES || !LAST_AXIS)
        args.costs.at[item_index()] = costs;
    if (NAMES_SITES)
        args.sites.at[item_index()] = sites;
}
