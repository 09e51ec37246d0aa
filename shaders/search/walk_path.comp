// One invocation follows the predecessors back from the target, for the path's last steps.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/search/args.h"
#define ARGS path_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint vertex = args.target;
    for (uint step = 1; step <= args.known; step++) {
        args.path.at[args.steps - step] = vertex;
        vertex = args.jumps.at[vertex];
    }
}
