// Sets a bit for each vertex whose parent is the giant component's root.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/union_find/args.h"
#define ARGS union_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/matches.glsl"

void run()
{
    if (item_index() < item_count)
        args.in_giant.at[item_index()] = matches_in_word(VIEW(Quads, args.parents), args.vertex_count,
                                                         item_index(), args.plan.at[PLAN_GIANT]);
}
