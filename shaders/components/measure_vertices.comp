// Adds up the short record of each component of a graph, in registers while the label stays the same.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/components/args.h"
#define ARGS measure_vertices_args
#include "shaders/common/kernel.glsl"

const uint AXES = 0;
#define RECORD_AXIS(axis) (axis)
#include "shaders/components/tally.glsl"

void run()
{
    open_table();
    uint current = NONE;
    tally own = NO_TALLY;
    for (uint base = 0; base < MEASURE_VERTICES; base += 8) {
        uint first = (group_index() * MEASURE_VERTICES + base) * GROUP_SIZE + local_index, labels[8];
        [[unroll]] for (uint i = 0; i < 8; i++) {
            uint vertex = first + i * GROUP_SIZE;
            labels[i] = vertex < args.vertex_count ? args.labels.at[vertex] : NONE;
        }
        [[unroll]] for (uint i = 0; i < 8; i++) {
            if (labels[i] == NONE)
                continue;
            if (labels[i] != current && current != NONE) {
                add_to_table(current, own);
                own = NO_TALLY;
            }
            current = labels[i];
            own.size++;
            own.first = min(own.first, first + i * GROUP_SIZE);
        }
    }
    if (current != NONE)
        add_to_table(current, own);
    close_table();
}
