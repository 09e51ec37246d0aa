// Lays a strided array out in row-major order. Each invocation writes one word.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/strided/args.h"
#define ARGS strided_args
#include "shaders/common/kernel.glsl"

layout(constant_id = 0) const uint SIZE = 1; // of an element, in bytes
layout(constant_id = 1) const bool WIDENS = false; // bfloat16, which is a float32's upper half

uint place_of(uint element)
{
    uint place = args.first;
    [[unroll]] for (int axis = STRIDED_AXES - 1; axis >= 0; axis--) {
        place += element % args.shape[axis] * args.strides[axis];
        element /= args.shape[axis];
    }
    return place;
}

uint load_narrow(uint element)
{
    uint byte = place_of(min(element, args.count - 1)) * SIZE;
    return bitfieldExtract(args.from.at[byte / 4], int(byte % 4 * 8), int(min(SIZE, 4) * 8));
}

void run()
{
    uint index = item_index(), word = 0;
    if (index >= item_count)
        return;
    if (WIDENS) {
        word = load_narrow(index) << 16;
    } else if (SIZE >= 4) {
        uint words = max(SIZE / 4, 1);
        word = args.from.at[place_of(index / words) * words + index % words];
    } else {
        [[unroll]] for (uint i = 0; i < 4 / SIZE; i++)
            word |= load_narrow(index * (4 / SIZE) + i) << i * SIZE * 8;
    }
    args.to.at[index] = word;
}
