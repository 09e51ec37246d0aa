// Doubles how far each link reaches. As an heir, a kept component beats the background, and that
// beats having none.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/sieve/args.h"
#define ARGS sieve_args
#include "shaders/common/kernel.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uvec2 own = VIEW(Pairs, args.links).at[item_index()], next = VIEW(Pairs, args.links).at[own.x];
    if (next.y == KEEPS_ITS_VALUE)
        next.y = own.y;
    VIEW(Pairs, args.next_links).at[item_index()] = next;
}
