// Sets a bit for each element that is its own parent. An invocation makes one word.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/numbering/args.h"
#define ARGS forest_args
#include "shaders/common/kernel.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uint first = item_index() * 32, bits = 0;
    [[unroll]] for (uint i = 0; i < 32; i += 4) {
        uvec4 own = first + i + uvec4(0, 1, 2, 3);
        uvec4 parents = Quads(args.parents).at[min(own.x, args.count - 1) / 4];
        uvec4 set = uvec4(equal(parents, own)) << uvec4(0, 1, 2, 3);
        bits |= (set.x | set.y | set.z | set.w) << i;
    }
    args.ranks.roots.at[item_index()] = bits & 0xffffffffu >> (32 - min(args.count - first, 32));
}
