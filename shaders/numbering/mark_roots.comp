// Sets a bit for each element that is its own parent. An invocation makes two words.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/numbering/args.h"
#define ARGS forest_args
#include "shaders/common/kernel.glsl"

#include "shaders/common/matches.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uint roots = matches_in_word(VIEW(Quads, args.parents), args.count, item_index(), NONE);
    VIEW(Pairs, args.ranks.roots).at[item_index()] =
        uvec2(roots % (1u << PACKED_ROOTS), roots >> PACKED_ROOTS);
}
