// Sets a bit for each element that is its own parent. An invocation makes one word.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/numbering/args.h"
#define ARGS forest_args
#include "shaders/common/kernel.glsl"

#include "shaders/common/matches.glsl"

void run()
{
    if (item_index() < item_count)
        args.ranks.roots.at[item_index()] =
            matches_in_word(VIEW(Quads, args.parents), args.count, item_index(), NONE);
}
