// Points each pixel up its steepest slope. On a plateau it points at an earlier pixel as high, and
// on a peak at itself.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/split/args.h"
#define ARGS climb_args
#include "shaders/common/kernel.glsl"
#include "shaders/split/around.glsl"

void run()
{
    uint pixel = item_index();
    if (pixel >= item_count)
        return;
    uint height = args.heights.at[pixel], parent = NONE;
    if (height != 0) {
        uvec3 position = position_of(pixel);
        float steepest = 0;
        parent = pixel;
        [[unroll]] for (int nth = 0; nth < AROUND; nth++) {
            uint other = neighbour(pixel, position, nth), there = args.heights.at[other];
            ivec3 moves = abs(offset_of(nth));
            float slope = there > height ? uintBitsToFloat(there) - uintBitsToFloat(height) : 0;
            slope *= args.slopes[moves.x + 2 * moves.y + 4 * moves.z];
            if (slope > steepest || (steepest == 0 && there == height && other < parent)) {
                steepest = slope;
                parent = other;
            }
        }
    }
    args.parents.at[pixel] = parent;
}
