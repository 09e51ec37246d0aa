// Drops all but the first `largest` of each group, in an order by group and then by size.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/components/args.h"
#define ARGS select_args
#include "shaders/common/kernel.glsl"
#include "shaders/components/exempt.glsl"

void run()
{
    uint place = item_index();
    if (place < item_count && place >= args.largest &&
        args.keys.at[place - args.largest] == args.keys.at[place] &&
        !is_exempt(args.order.at[place]))
        args.kept.at[args.order.at[place]] = 0;
}
