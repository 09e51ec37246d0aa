// Copies the value of each component's first pixel into its record.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/components/args.h"
#define ARGS value_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/pixels.glsl"

layout(constant_id = 1) const bool KNOWN = false;

void run()
{
    if (item_index() >= item_count)
        return;
    uint record = item_index() * FULL_RECORD, first = ~args.records.at[record + RECORD_NOT_FIRST];
    uvec2 value;
    if (KNOWN)
        value = args.values.at[item_index()];
    else
        value = stored_value(0, 0, first);
    args.records.at[record + RECORD_VALUE] = value.x;
    args.records.at[record + RECORD_VALUE + 1] = value.y;
}
