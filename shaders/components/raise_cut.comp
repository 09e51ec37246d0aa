// Sets the bit if enough components reach it. The last size refused is the final cut plus one, so
// its votes are the components that are larger than the cut.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/components/args.h"
#define ARGS select_args
#include "shaders/common/kernel.glsl"

void run()
{
    if (item_index() >= item_count)
        return;
    uint cut = item_index() * CUT_WORDS, votes = args.cuts.at[cut + CUT_VOTES];
    if (votes >= args.largest)
        args.cuts.at[cut + CUT_SIZE] |= args.bit;
    else
        args.cuts.at[cut + CUT_LARGER] = votes;
    args.cuts.at[cut + CUT_VOTES] = 0;
}
