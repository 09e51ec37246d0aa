// Numbers the runs of a tile, then writes each of its pixels once.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/runs/args.h"
#define ARGS write_args
#include "shaders/common/kernel.glsl"
#include "shaders/runs/number_tile.glsl"

layout(constant_id = 7) const bool ROWS_ALIGNED = false; // to 16 bytes of labels

shared uvec2 tile_words[GROUP_SIZE]; // the foreground, and where runs start

// Neighbouring invocations write neighbouring pixels, of other invocations' words. This loop is
// bound by arithmetic, so it counts bits once for four pixels and keeps its offsets constant.
void write_pixels(tile own)
{
    const uint AT_ONCE = ROWS_ALIGNED ? 4u : 1u, SHARERS = 32 / AT_ONCE;
    uint x = local_index % SHARERS * AT_ONCE, first_owner = local_index / SHARERS;
    uvec3 place = place_in_tile(first_owner);
    uvec3 first = (own.corner + place) * uvec3(32, 1, 1) + uvec3(x, 0, 0);
    uvec3 size = uvec3(args.forest.width, args.forest.height, args.forest.depth);
    uint first_index = row_of(own, place) * size.x + first.x;

    [[unroll]] for (uint nth = 0; nth < SHARERS; nth++) {
        uint owner = first_owner + nth * (GROUP_SIZE / SHARERS);
        uvec2 word = tile_words[owner];
        uint node = owner * LOCAL_STRIDE + ordinal_at(word.y, x);
        word >>= x;
        uvec4 four = uvec4(0);
        [[unroll]] for (uint i = 0; i < AT_ONCE; i++) {
            if (i > 0 && (word.y & 1u << i) != 0)
                node++;
            if ((word.x & 1u << i) != 0)
                four[i] = labels[node];
        }

        uvec3 step = place_in_tile(nth * (GROUP_SIZE / SHARERS)) * uvec3(32, 1, 1);
        uint index = first_index + (step.z * size.y + step.y) * size.x + step.x;
        if (!all(lessThan(first + step, size)))
            continue;
        if (ROWS_ALIGNED)
            VIEW(Quads, args.labels).at[index / 4] = four;
        else
            args.labels.at[index] = four.x;
    }
}

void run()
{
    tile own = tile_at(group_index());
    tile_words[local_index] = number_tile(own);
    barrier();
    write_pixels(own);
}
