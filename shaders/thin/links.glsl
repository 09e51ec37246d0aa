// Which pixels of a flat word must be united with their neighbours in args.direction.
#include "shaders/common/pixels.glsl"
#include "shaders/label_runs/grid.glsl"
#include "shaders/numbering/rank.glsl"

layout(constant_id = 1) const bool BY_VALUE = false;
layout(constant_id = 2) const bool IN_ORDER = false;    // the device runs few workgroups at a time
layout(constant_id = 3) const bool LONG_ROWS = false;   // a word has pixels of two rows at most
layout(constant_id = 4) const bool HAS_SQUARES = false; // see needed_links

// The 32 pixels from any one, which may lie outside the planes.
struct window {
    uint mask, starts;
    uint runs_before;
};

uint word_or_zero(Words plane, uint word)
{
    return plane.at[min(word, item_count - 1)] * uint(word < item_count);
}

uvec2 words_around(Words plane, uint pixel)
{
    uint word = uint(int(pixel) >> 5);
    return uvec2(word_or_zero(plane, word), word_or_zero(plane, word + 1));
}

uint mask_at(uint pixel)
{
    return wide_right(words_around(args.runs.mask, pixel), pixel % 32).x;
}

window window_at(uint pixel)
{
    uvec2 starts = words_around(args.runs.starts.roots, pixel);
    uint word = min(uint(max(int(pixel) >> 5, 0)), item_count - 1), bit = pixel % 32;
    return window(mask_at(pixel), wide_right(starts, bit).x,
                  BITS_BEFORE(args.runs.starts, word) + bitCount(starts.x & (1u << bit) - 1));
}

window window_of(uint word)
{
    return window(args.runs.mask.at[word], args.runs.starts.roots.at[word],
                  BITS_BEFORE(args.runs.starts, word));
}

uint run_in(window pixels, uint bit)
{
    return pixels.runs_before + bitCount(pixels.starts << (31 - bit)) - 1;
}

// The pixels whose link is not implied by another of the same two runs.
uint distinct_links(window own, window other, int dx)
{
    uint both = own.mask & other.mask;
    if (format_is(FORMAT_DELTA)) // a run's pixels may differ, so none speaks for another
        return both;
    if (dx == 0)
        return both & (own.starts | other.starts);
    if (dx < 0)
        return both & own.starts & ~((other.mask & ~other.starts) >> 1);
    return both & other.starts & ~((own.mask & ~own.starts) >> 1);
}

// Of some pixels in a row: those whose step leaves the row's plane or image just where the
// direction says, and those for which there is a row above both ends.
uvec2 check_row(uint pixels, uvec2 row, ivec3 step, bvec3 wraps)
{
    uvec2 other = row + step.yz;
    return pixels * uvec2(greaterThanEqual(other, grid_size().yz) == wraps.yz,
                          row.x != 0 && other.x != 0);
}

// The same for a word's candidates, and for all three axes.
uvec2 check_places(uint word, uint candidates, ivec3 step, bvec3 wraps)
{
    uvec3 first = position_of(word * 32), size = grid_size();
    uvec2 passed = uvec2(0);
    uint leaving_row = 0;
    if (LONG_ROWS) {
        uint left = size.x - first.x, first_row = left < 32 ? (1u << left) - 1 : NONE;
        uvec2 next = first.y + 1 < size.y ? uvec2(first.y + 1, first.z)
                                          : uvec2(0, first.z + 1 < size.z ? first.z + 1 : 0);
        passed = check_row(first_row, first.yz, step, wraps) | check_row(~first_row, next, step, wraps);
        if (step.x < 0)
            leaving_row = uint(first.x == 0) | first_row + 1;
        else if (step.x > 0 && left <= 32)
            leaving_row = 1u << (left - 1);
    }
    for (uint rest = candidates; !LONG_ROWS && rest != 0; rest &= rest - 1) {
        uvec3 own = position_in_word(word, first, findLSB(rest));
        passed |= check_row(rest & -rest, own.yz, step, wraps);
        leaving_row |= own.x + step.x >= size.x ? rest & -rest : 0;
    }
    return uvec2(passed.x & candidates & (wraps.x ? leaving_row : ~leaving_row), passed.y);
}

bool values_join(uint pixel, uint other)
{
    return keys_join(key_of(stored_value(0, 0, pixel)), key_of(stored_value(0, 0, other)));
}

uint needed_links(uint word, window own, window other)
{
    uvec3 steps = uvec3(args.direction.steps) >> uvec3(0, 3, 6);
    ivec3 step = ivec3(steps & 3) - 1;
    uvec2 passed = check_places(word, distinct_links(own, other, step.x), step, bvec3(steps & 4));
    // A link between planes is implied if the two pixels above its ends have one.
    uint squares = 0, above = word * 32 - args.grid.width, distance = args.direction.distance;
    if (HAS_SQUARES)
        squares = passed.y & mask_at(above) & mask_at(above + distance);
    if (!BY_VALUE)
        return passed.x & ~squares;

    uint needed = 0;
    for (uint rest = passed.x; rest != 0; rest &= rest - 1) {
        uint bit = findLSB(rest), pixel = word * 32 + bit;
        if (values_join(pixel, pixel + distance) &&
            !(HAS_SQUARES && (squares >> bit & 1) != 0 && values_join(pixel, above + bit) &&
              values_join(pixel, above + bit + distance)))
            needed |= 1u << bit;
    }
    return needed;
}

// The first link of each run that starts in the word: those that plant_runs makes.
uint first_links(uint starts, uint links)
{
    // From each start a carry runs up to the next link, or to the last pixel before the next start.
    uint passable = ~links & ~(starts >> 1);
    return (passable + starts ^ passable) & links;
}
