// Puts the sources at distance 0, lists each once, and reports one on an image's background.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/search/args.h"
#define ARGS source_args
#include "shaders/common/kernel.glsl"
#include "shaders/search/grid.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uint source = args.given.at[item_index()];
    if (source == NONE) // it is not in the graph
        return;
    if (atomicExchange(args.distances.at[source], 0) != 0)
        args.distinct.at[atomicAdd(args.summary.of.distinct_sources, 1)] = source;
    if (args.lattice.width != 0 && !is_foreground(source))
        atomicMax(args.summary.of.bad_source, source + 1);
}
