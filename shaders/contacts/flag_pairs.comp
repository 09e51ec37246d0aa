// Flags the sorted patches whose pair differs from the one before.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/contacts/args.h"
#define ARGS contact_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint place = item_index();
    if (place < item_count)
        args.heads.at[place] = uint(place == 0 || args.pairs.at[place] != args.pairs.at[place - 1]);
}
