// Counts the edges within each component, and finds the upper word of their least weight. Not every
// device has 64-bit atomics, so a second dispatch finds the lower word.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/edges/args.h"
#define ARGS tally_edges_args
#include "shaders/common/kernel.glsl"
#include "shaders/edges/source.glsl"

layout(constant_id = 0) const bool LOWER_WORD = false;

// Counts meet here first, so that a giant component's is written once by each workgroup.
shared uint slot_labels[GROUP_SIZE], slot_counts[GROUP_SIZE];

void count(uint label, uint edges)
{
    if (edges == 0)
        return;
    uint slot = label % GROUP_SIZE, owner = atomicCompSwap(slot_labels[slot], NONE, label);
    if (owner == NONE || owner == label)
        atomicAdd(slot_counts[slot], edges);
    else
        atomicAdd(args.counts.at[label], edges);
}

void weigh(uint label, uvec2 key)
{
    if (key == uvec2(0)) // it has no weight
        return;
    uint upper = args.lightest.at[2 * label + 1];
    if (!LOWER_WORD && key.y < upper)
        atomicMin(args.lightest.at[2 * label + 1], key.y);
    if (LOWER_WORD && key.y == upper && key.x < args.lightest.at[2 * label])
        atomicMin(args.lightest.at[2 * label], key.x);
}

void run()
{
    slot_labels[local_index] = NONE;
    slot_counts[local_index] = 0;
    barrier();
    uint current = NONE, in_current = 0;
    for (uint i = 0; i < TALLIED_AT_ONCE; i++) {
        uint edge = (group_index() * TALLIED_AT_ONCE + i) * GROUP_SIZE + local_index;
        uvec2 ends;
        if (!read_edge(edge, ends))
            continue;
        uint label = args.labels.at[ends.x];
        if (label == NONE || label != args.labels.at[ends.y])
            continue;
        if (has_weights())
            weigh(label, args.edges.weights.at[edge]);
        if (label != current) {
            count(current, in_current);
            current = label;
            in_current = 0;
        }
        in_current += uint(!LOWER_WORD);
    }
    count(current, in_current);
    barrier();
    if (slot_counts[local_index] != 0)
        atomicAdd(args.counts.at[slot_labels[local_index]], slot_counts[local_index]);
}
