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
    uint links = args.grid.height > 1 ? needed_links(word) : 0;
    uint first_run = BITS_BEFORE(args.runs.starts, word), run = first_run;
    for (uint starts = args.runs.starts.roots.at[word]; starts != 0; run++) {
        uint first = starts & -starts, parent = run;
        starts ^= first;
        uint own_links = links & (starts & -starts) - first;
        if (own_links != 0)
            parent = run_at(word * 32 + findLSB(own_links) + args.direction.distance);
        // This invocation wrote the word's earlier runs, so it can skip over them.
        parents.at[run] = parent >= first_run && parent < run ? parents.at[parent] : parent;
    }
}
