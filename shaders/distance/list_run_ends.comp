// Lists the first and the last pixel of each run.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/distance/args.h"
#define ARGS run_end_args
#include "shaders/common/kernel.glsl"
#include "shaders/label_runs/planes.glsl"

void run()
{
    uint word = item_index();
    if (word >= item_count)
        return;
    uint mask = args.runs.mask.at[word], starts = args.runs.starts.roots.at[word];
    uint continued = (mask & ~starts) >> 1;
    if (word + 1 < item_count)
        continued |= (args.runs.mask.at[word + 1] & ~args.runs.starts.roots.at[word + 1]) << 31;
    for (pieces rest = pieces_of(word); rest.starts != 0;) {
        uint run, bits = take_piece(rest, run), first = findLSB(bits), last = findMSB(bits);
        if ((starts >> first & 1) != 0)
            args.ends.at[2 * run] = word * 32 + first;
        if ((continued >> last & 1) == 0)
            args.ends.at[2 * run + 1] = word * 32 + last;
    }
}
