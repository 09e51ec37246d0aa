// Words, the runs in them, and the tiles that they lie in. A workgroup has an invocation for each
// word of a tile.
#include "shaders/common/neighbours.glsl"

layout(constant_id = 4) const uint TILE_WORDS = 8;
layout(constant_id = 5) const uint TILE_ROWS = 16;
layout(constant_id = 6) const uint TILE_PLANES = 1;

const uint MAX_RUNS = BY_VALUE ? 32u : 16u;
// In shared memory a node is its word's place in the tile times this, plus its ordinal. The odd
// stride keeps neighbouring invocations in different banks.
const uint LOCAL_STRIDE = MAX_RUNS + 1;
// Marks an entry of `parents` that names, as such a local node, the run's root within its tile.
// Those entries never change; only tiles' roots take part in the forest across tiles.
const uint IN_TILE = 0x80000000u;

uvec3 tile_size()
{
    return uvec3(TILE_WORDS, TILE_ROWS, TILE_PLANES);
}

uvec3 image_size() // in words
{
    return uvec3(args.forest.row_words, args.forest.height, args.forest.depth);
}

uvec3 place_in_tile(uint index)
{
    return uvec3(index % TILE_WORDS, index / TILE_WORDS % TILE_ROWS, index / (TILE_WORDS * TILE_ROWS));
}

int words_across(ivec3 offset)
{
    return (offset.z * int(args.forest.height) + offset.y) * int(args.forest.row_words) + offset.x;
}

// Which image of a batch, or which layer of a volume. A single one is spared the division.
uint item_of(uint index, uint count_in_item)
{
    [[dont_flatten]] if (index >= count_in_item)
        return index / count_in_item;
    return 0;
}

struct tile {
    uvec3 corner;   // within its image
    uint first_row; // counting through all planes and images
};

tile tile_at(uint index)
{
    uvec3 counts = (image_size() + tile_size() - 1) / tile_size();
    uint band = index / counts.x, layer = item_of(band, counts.y);
    uint item = VOLUME ? layer / counts.z : layer;
    uvec3 corner = uvec3(index - band * counts.x, band - layer * counts.y,
                         VOLUME ? layer - item * counts.z : 0) * tile_size();
    return tile(corner, (item * args.forest.depth + corner.z) * args.forest.height + corner.y);
}

bool is_in_image(uvec3 position)
{
    return all(lessThan(position, image_size()));
}

uint row_of(tile own, uvec3 place)
{
    return own.first_row + place.z * args.forest.height + place.y;
}

uint word_of(tile own, uvec3 place)
{
    return row_of(own, place) * args.forest.row_words + own.corner.x + place.x;
}

uint joins_of(uint word, uint plane)
{
    return args.forest.joins.at[plane * args.forest.word_count + word];
}

// A bit at the first pixel of each run.
uint run_starts(uint word, uint foreground)
{
    if (BY_VALUE)
        return foreground == 0 ? 0 : foreground & ~(joins_of(word, LEFT_PLANE) & ~1u);
    return foreground & ~(foreground << 1);
}

uint ordinal_at(uint starts, uint x)
{
    return bitCount(starts << (31 - x)) - 1;
}

// Ordinal first, so that neighbouring invocations touch neighbouring addresses.
uint slot_of(uint node)
{
    return node % MAX_RUNS * args.forest.word_count + node / MAX_RUNS;
}
