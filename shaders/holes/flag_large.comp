// Keeps the holes open that are too large.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/holes/args.h"
#define ARGS hole_size_args
#include "shaders/common/kernel.glsl"

void run()
{
    uint hole = item_index();
    if (hole < item_count && args.records.at[hole * SHORT_RECORD + RECORD_SIZE] > args.largest)
        args.states.at[hole] = STAYS_OPEN;
}
