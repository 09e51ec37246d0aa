// Lists the ids whose bits are set in one word.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/ids/args.h"
#define ARGS dense_args
#include "shaders/common/kernel.glsl"
#include "shaders/numbering/rank.glsl"

void run()
{
    uint word = item_index();
    if (word >= item_count)
        return;
    uint position = rank_of_root(word, 0);
    for (uint bits = args.ranks.roots.at[word]; bits != 0; bits &= bits - 1)
        args.distinct.at[position++] = uvec2(args.least + word * 32 + findLSB(bits), args.high);
}
