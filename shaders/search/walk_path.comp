// One invocation follows the predecessors back from the target, for one stretch of the path.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/search/args.h"
#define ARGS search_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint left = args.summary.of.target_steps - args.path_done;
    uint vertex = args.path_done == 0 ? args.target : args.predecessors.at[args.path.at[left]];
    for (uint end = left - min(left, PATH_STRETCH); left > end; left--) {
        args.path.at[left - 1] = vertex;
        vertex = args.predecessors.at[vertex];
    }
}
