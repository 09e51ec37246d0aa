// Makes each run's first link upwards its parent. That needs no atomics, and leaves few links over.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/thin/args.h"
#define ARGS thin_args
#include "shaders/common/kernel.glsl"
#include "shaders/thin/links.glsl"

void run()
{
    uint word = item_index();
    if (word >= item_count)
        return;
    Words parents = VIEW(Words, args.parents);
    window own = window_of(word), above = window_at(word * 32 + args.direction.distance);
    uint links = args.grid.height > 1 ? needed_links(word, own, above) : 0;
    for (uint starts = own.starts, run = own.runs_before; starts != 0; run++) {
        uint first = starts & -starts;
        starts ^= first;
        uint own_links = links & (starts & -starts) - first;
        uint parent = own_links != 0 ? run_in(above, findLSB(own_links)) : run;
        // It can skip over the runs that are planted already: surely those of its own word, and
        // IN_ORDER nearly all. There the parents start as NONE.
        if (IN_ORDER || (parent >= own.runs_before && parent < run))
            parent = min(parent, parents.at[parent]);
        parents.at[run] = parent;
    }
}
