// Unites the pixels of one face of a periodic image with their neighbours on the opposite face.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/runs/args.h"
#define ARGS link_args
#include "shaders/common/kernel.glsl"
#include "shaders/common/pixels.glsl"
#include "shaders/runs/tiles.glsl"
#include "shaders/runs/forest.glsl"

layout(constant_id = 7) const uint AXIS = 0;

// False for background.
bool look_up(uint item, uvec3 pixel, out uvec2 key, out uint node)
{
    uint row = (item * args.forest.depth + pixel.z) * args.forest.height + pixel.y;
    if (!read_pixel(args.forest.width, row, pixel.x, key))
        return false;
    uint word = row * args.forest.row_words + pixel.x / 32;
    uint starts = run_starts(word, args.forest.foreground.at[word]);
    node = forest_node(word, uvec3(pixel.x / 32, pixel.yz), ordinal_at(starts, pixel.x % 32));
    return true;
}

void run()
{
    if (item_index() >= item_count)
        return;
    uvec3 size = uvec3(args.forest.width, args.forest.height, args.forest.depth), face = size;
    face[AXIS] = 1;
    uint index = item_index(), item = index / (face.x * face.y * face.z), node, other_node;
    uvec3 pixel = uvec3(index, index / face.x, index / (face.x * face.y)) % face;
    uvec2 key, other_key;
    if (!look_up(item, pixel, key, node))
        return;

    for (int i = 0; i < 27; i++) {
        ivec3 offset = ivec3(i, i / 3, i / 9) % 3 - 1, far = abs(offset);
        if (offset[AXIS] != -1 || far.x + far.y + far.z > REACH || (!VOLUME && offset.z != 0))
            continue;
        uvec3 wraps = uvec3(args.forest.periodic) >> uvec3(0, 1, 2) & 1;
        uvec3 other = mix(pixel + offset, (pixel + size + offset) % size, bvec3(wraps));
        if (all(lessThan(other, size)) && look_up(item, other, other_key, other_node) &&
            (!BY_VALUE || keys_join(key, other_key)))
            unite(node, other_node);
    }
}
