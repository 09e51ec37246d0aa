// Unites runs across the borders of tiles.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/runs/args.h"
#define ARGS link_args
#include "shaders/common/kernel.glsl"
#include "shaders/runs/tiles.glsl"
#include "shaders/runs/links.glsl"
#include "shaders/runs/forest.glsl"

layout(constant_id = 7) const uint BORDER_SHARERS = 2; // of a word on the top edge of a flat tile

const uint CACHED_HOPS = 8, MOST_JUMPS = VOLUME ? 0u : 12u;

uvec3 own_position;
uvec2 last_united = uvec2(NONE);

uint foreground_at(ivec3 offset)
{
    return is_in_image(own_position + offset)
               ? args.forest.foreground.at[own_word + words_across(offset)]
               : 0;
}

uint starts_at(ivec3 offset)
{
    return run_starts(own_word + words_across(offset), foreground_at(offset));
}

bool is_wanted(ivec3 offset)
{
    return !is_in_own_tile(offset);
}

void unite_runs(uint own_ordinal, ivec3 offset, uint ordinal)
{
    uvec2 pair = uvec2(forest_node(own_word, own_position, own_ordinal),
                       forest_node(own_word + words_across(offset), own_position + offset, ordinal));
    if (pair != last_united)
        climb_and_unite(pair.x, pair.y, CACHED_HOPS, MOST_JUMPS);
    last_united = pair;
}

// Picks this invocation's word, and returns the pixels in it that are its to link.
// In a flat tile only the top row and the sides are visited; runs.c counts them the same way.
uint choose_word()
{
    uint index = item_index(), height = args.forest.height, row_words = args.forest.row_words;
    uint row, pixels = NONE;
    if (VOLUME) {
        row = index / row_words;
        own_position = uvec3(index % row_words, row % height, row / height % args.forest.depth);
    } else if (index < args.top_items) {
        uint word = index / BORDER_SHARERS, band = word / row_words, bands = divide_up(height, TILE_ROWS);
        uint item = item_of(band, bands);
        own_position = uvec3(word - band * row_words, (band - item * bands) * TILE_ROWS, 0);
        row = item * height + own_position.y;
        pixels = NONE >> (32 - 32 / BORDER_SHARERS) << index % BORDER_SHARERS * (32 / BORDER_SHARERS);
    } else {
        uint sides = REACH > 1 ? 2 : 1, side = (index - args.top_items) % sides;
        uint seam = (index - args.top_items) / sides, seams = (row_words - 1) / TILE_WORDS;
        row = seam / seams;
        own_position = uvec3((seam - row * seams + 1) * TILE_WORDS - side,
                             row - item_of(row, height) * height, 0);
        pixels = own_position.y % TILE_ROWS == 0 ? 0 : NONE;
    }
    own_word = row * row_words + own_position.x;
    own_place = own_position % tile_size();
    return pixels;
}

void run()
{
    if (item_index() >= item_count)
        return;
    uint pixels = choose_word();
    own_foreground = foreground_at(ivec3(0));
    if ((own_foreground & pixels) == 0)
        return;
    own_starts = run_starts(own_word, own_foreground);
    if ((pixels & 1) != 0 && must_link_left())
        unite_with_left();
    links pending[4];
    [[unroll]] for (uint row = 0; row < ROW_COUNT; row++) {
        links all = links_to_row(row);
        pending[row] = links(all.straight & pixels, all.left & pixels, all.right & pixels);
    }
    unite_with_rows(pending);
}
