// Adds up a hash of each edge and its weight. A sum does not depend on the order of the edges, nor on
// how a device shares them out.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/edit/args.h"
#define ARGS digest_args
#include "shaders/common/kernel.glsl"

shared uint group_digest[DIGEST_WORDS];

// Every bit of each word affects every bit of that word of the result.
uvec4 scramble(uvec4 words)
{
    words = (words ^ words >> 16) * 0x85ebca6bu;
    words = (words ^ words >> 13) * 0xc2b2ae35u;
    return words ^ words >> 16;
}

uvec4 hash_edge(uint index)
{
    uvec4 edge = uvec4(args.edges.at[index], 0, 0), hash = uvec4(1, 2, 3, 4) * 0x9e3779b9u;
    if (args.has_weights != 0)
        edge.zw = args.weights.at[index];
    [[unroll]] for (uint word = 0; word < 4; word++)
        hash = scramble(hash + edge[word]);
    return hash;
}

void run()
{
    if (local_index < DIGEST_WORDS)
        group_digest[local_index] = 0;
    barrier();
    uint first = group_index() * GROUP_SIZE * DIGESTED_AT_ONCE + local_index;
    uint end = min(first + GROUP_SIZE * DIGESTED_AT_ONCE, args.edge_count);
    uvec4 sum = uvec4(0);
    for (uint index = first; index < end; index += GROUP_SIZE)
        sum += hash_edge(index);
    [[unroll]] for (uint word = 0; word < DIGEST_WORDS; word++)
        atomicAdd(group_digest[word], sum[word]);
    barrier();
    if (local_index < DIGEST_WORDS)
        atomicAdd(args.digest.at[local_index], group_digest[local_index]);
}
