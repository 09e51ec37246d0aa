// Writes a list as replies give it: pixels as coordinates, and distances in an array of their own.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/search/args.h"
#define ARGS unpack_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint index = item_index();
    if (index >= item_count)
        return;
    uint vertex = args.entries.at[args.distance_mask != 0 ? 2 * index : index];
    if (args.distance_mask != 0)
        args.distances.at[index] = args.entries.at[2 * index + 1] & args.distance_mask;
    uint last = (index + 1) * args.rank - 1;
    if (args.rank > 1) {
        args.places.at[last--] = vertex % args.width;
        vertex /= args.width;
    }
    if (args.rank > 2) {
        args.places.at[last--] = vertex % args.height;
        vertex /= args.height;
    }
    args.places.at[last] = vertex;
}
