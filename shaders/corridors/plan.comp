// One invocation exchanges the queues of junctions, and sizes the next step.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/corridors/args.h"
#define ARGS corridor_args
#include "shaders/common/kernel.glsl"

// A long queue fills the device as it is, and going on from it would make the step too long.
const uint LONG_QUEUE = 16384;

void run()
{
    corridor_state state = args.state.of;
    state.count = state.next_count;
    state.next_count = 0;
    state.side ^= 1;
    state.share = state.count < LONG_QUEUE ? 16 : 256;
    state.rounds = state.count < LONG_QUEUE ? 64 : 1;
    state.limit = args.max_depth;
    if (args.target != NONE)
        state.limit = min(state.limit, args.distances.at[args.target]);
    state.steps += uint(state.count != 0);
    args.state.of = state;
    set_dispatch(VIEW(Words, args.state), 0, divide_up(state.count, state.share));
}
