// Copies the flagged edges and their weights, in their order.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/edges/args.h"
#define ARGS select_edges_args
#include "shaders/common/kernel.glsl"
#include "shaders/edges/source.glsl"

void run()
{
    uint edge = item_index();
    if (edge >= item_count)
        return;
    uint place = args.places.at[edge];
    if (place == args.places.at[edge + 1])
        return;
    args.kept_ends.at[place] = args.edges.ends.at[edge];
    if (has_weights())
        args.kept_weights.at[place] = args.edges.weights.at[edge];
}
