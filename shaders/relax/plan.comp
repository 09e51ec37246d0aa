// One invocation exchanges the queues, and sizes the next step.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/relax/args.h"
#define ARGS relax_args
#include "shaders/common/kernel.glsl"

// A long queue fills the device as it is, and going on from it would make the step too long.
const uint LONG_QUEUE = 16384;
// Many rounds make a workgroup quick along one passage, but keep waiting those that have finished.
const uint FEW_TILES = 4;

void run()
{
    relax_state state = args.state.of;
    state.count = state.next_count;
    state.next_count = 0;
    state.side ^= 1;
    if (args.by_tiles != 0) {
        state.share = 1;
        // On broken ground leaps are short, and cost more than they gain. After long ones most of
        // the queue is the tiles that they crossed, which are soon done.
        state.may_leap = uint(state.count <= FEW_TILES || state.leapt_far != 0);
        state.leapt_far = 0;
        state.rounds = state.may_leap != 0 ? 96 : 24;
    } else {
        state.share = state.count < LONG_QUEUE ? 16 : 256;
        state.rounds = state.count < LONG_QUEUE ? 64 : 1;
    }
    state.limit = args.max_depth;
    if (args.target != NONE)
        state.limit = min(state.limit, args.distances.at[args.target]);
    state.steps += uint(state.count != 0);
    args.state.of = state;
    set_dispatch(VIEW(Words, args.state), 0, divide_up(state.count, state.share));
}
