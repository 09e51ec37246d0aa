// Which pixels of a flat word must be united with their neighbours in args.direction.
#include "shaders/common/pixels.glsl"
#include "shaders/label_runs/grid.glsl"
#include "shaders/label_runs/planes.glsl"

layout(constant_id = 1) const bool BY_VALUE = false;

// The mask and the starts.
uvec2 planes_at(uint word)
{
    if (word >= item_count)
        return uvec2(0);
    return uvec2(args.runs.mask.at[word], args.runs.starts.roots.at[word]);
}

// The same for the 32 pixels from any one, which may lie before the first.
uvec2 window_at(uint pixel)
{
    uint word = uint(int(pixel) >> 5), bit = pixel % 32;
    return planes_at(word) >> bit | planes_at(word + 1) << 1 << (31 - bit);
}

uint continuing(uvec2 planes)
{
    return planes.x & ~planes.y;
}

// The pixels whose link is not implied by another of the same two runs.
uint distinct_links(uint word, int dx)
{
    uint first = word * 32, other_first = first + args.direction.distance;
    uvec2 own = planes_at(word), other = window_at(other_first);
    uint both = own.x & other.x;
    if (format_is(FORMAT_DELTA)) // a run's pixels may differ, so none speaks for another
        return both;
    if (dx == 0)
        return both & (own.y | other.y);
    if (dx < 0)
        return both & own.y & ~continuing(window_at(other_first + 1));
    return both & other.y & ~continuing(window_at(first + 1));
}

bool values_join(uint pixel, uint other)
{
    return !BY_VALUE ||
           keys_join(key_of(stored_value(0, 0, pixel)), key_of(stored_value(0, 0, other)));
}

uint needed_links(uint word)
{
    uvec3 steps = uvec3(args.direction.steps) >> uvec3(0, 3, 6);
    ivec3 step = ivec3(steps & 3) - 1;
    bvec3 wraps = bvec3(steps & 4);
    uint needed = 0, candidates = distinct_links(word, step.x), distance = args.direction.distance;
    // A link between planes is implied if the two pixels above its ends have one.
    uint squares = 0, above = word * 32 - args.grid.width;
    if (step.z != 0 && !wraps.y && !format_is(FORMAT_DELTA))
        squares = window_at(above).x & window_at(above + distance).x;

    uvec3 first = position_of(word * 32);
    for (; candidates != 0; candidates &= candidates - 1) {
        uint bit = findLSB(candidates), pixel = word * 32 + bit;
        uvec3 own = position_in_word(word, first, bit), other = own + step;
        if (greaterThanEqual(other, grid_size()) != wraps || !values_join(pixel, pixel + distance))
            continue;
        if ((squares >> bit & 1) == 0 || own.y == 0 || other.y == 0 ||
            !values_join(pixel, above + bit) || !values_join(pixel, above + bit + distance))
            needed |= 1u << bit;
    }
    return needed;
}

// The first link of each run that starts in the word: those that plant_runs makes.
uint first_links(uint word, uint links)
{
    uint starts = args.runs.starts.roots.at[word];
    // From each start a carry runs up to the next link, or to the last pixel before the next start.
    uint passable = ~links & ~(starts >> 1);
    return (passable + starts ^ passable) & links;
}
