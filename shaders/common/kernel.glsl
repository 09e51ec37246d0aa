// The frame around every kernel. A shader reads:
//
//     #version 460
//     #extension GL_GOOGLE_include_directive : require
//     #include "shaders/common/prelude.glsl"
//     #include "shaders/NAME/args.h"
//     #define ARGS name_args
//     #include "shaders/common/kernel.glsl"
//     void run() { ... }
//
// Workgroups are one-dimensional, of GROUP_SIZE invocations.

layout(local_size_x_id = 100) in;
layout(constant_id = 101) const uint GROUP_SIZE = 256;
layout(constant_id = 102) const bool CHECK_LOOPS = false;

layout(push_constant, std430) uniform Push {
    LiveWords cut_short;
    uint item_count; // as given to gpu_dispatch; not set in an indirect dispatch
    uint first_group; // of this slice of the dispatch
    ARGS args;
};

const uint NONE = 0xffffffffu;
const uint MAX_GROUPS_ALONG_X = 65535;

#define local_index gl_LocalInvocationID.x

uint group_count; // of all slices together; not set in an indirect dispatch

// A large direct dispatch comes in slices, and a large indirect one is folded into two dimensions.
uint group_index()
{
    return first_group + gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}

// The last workgroup may reach past item_count.
uint item_index()
{
    return group_index() * GROUP_SIZE + local_index;
}

uint divide_up(uint value, uint by)
{
    return value / by + uint(value % by != 0);
}

bool plane_bit(Words plane, uint index)
{
    return (plane.at[index / 32] >> index % 32 & 1) != 0;
}

// Sizes an indirect dispatch, at words[first] onwards. Folding may add surplus workgroups.
void set_dispatch(Words words, uint first, uint groups)
{
    uint rows = max(divide_up(groups, MAX_GROUPS_ALONG_X), 1);
    words.at[first] = divide_up(groups, rows);
    words.at[first + 1] = rows;
    words.at[first + 2] = 1;
}

void run();

void main()
{
    group_count = divide_up(item_count, GROUP_SIZE);
    run();
    // Once a shader has used up 65,535 loop steps, lavapipe 22.3 silently ends every loop after
    // one more. This loop needs at least two, which the compiler cannot know, so it tells.
    if (CHECK_LOOPS) {
        uint left = min(item_count, 1) + 2;
        while (left > 1)
            left = left * 2 / 3;
        if (left == 2)
            cut_short.at[0] = 1;
    }
}
