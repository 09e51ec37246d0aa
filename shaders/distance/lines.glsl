// The line that an invocation works on. Neighbouring invocations take neighbouring lines.
#include "shaders/distance/costs.glsl"

uint block, column; // the line is in this block of `stride` lines, at this place
uint line_start;

// Each line is shared by `parts` invocations. Returns which of them this is.
uint enter_line(uint parts)
{
    uint row = item_index() / args.stride;
    column = item_index() - row * args.stride;
    block = row / parts;
    line_start = block * args.line_length * args.stride + column;
    return row - block * parts;
}

uint pixel_at(uint place)
{
    return line_start + place * args.stride;
}

// A pixel takes the site that the pixel at `winner` had found.
void settle(uint place, float cost, uint winner)
{
    if (!NAMES_SITES || !LAST_AXIS)
        args.new_costs.at[pixel_at(place)] = stored_cost(cost);
    if (!NAMES_SITES)
        return;
    uint site = NONE;
    if (cost <= args.limit)
        site = args.sites.at[pixel_at(winner)];
    args.new_sites.at[pixel_at(place)] = site;
}
