// Puts the sources at distance 0, and reports one that lies on an image's background.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/search/args.h"
#define ARGS source_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/pixels.glsl"

layout(constant_id = 1) const bool IMAGE = false;

void run()
{
    if (item_index() >= item_count)
        return;
    uint source = args.sources.at[item_index()];
    args.distances.at[source] = 0;
    uvec2 key;
    if (IMAGE && !read_pixel(args.width, source / args.width, source % args.width, key))
        atomicMax(args.summary.of.bad_source, source + 1);
}
