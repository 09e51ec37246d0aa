// A binary tree over each line, which finds any pixel's best candidate in logarithmic time.
//
// Each pixel of the line is a candidate, whose cost grows as a parabola with the steps from it. The
// best of a stretch and the best of the stretch that follows change places exactly once along the
// line. A node keeps that crossing, at the index of the first leaf of its second half.
#include "shaders/distance/lines.glsl"

// The candidates are the pixels that the next one differs from, at no cost.
layout(constant_id = 2) const bool OF_LABEL_CHANGES = false;

struct candidate {
    int place;
    float cost;
};

uint leaf_count()
{
    return divide_up(args.line_length, LEAF_PIXELS);
}

uint node_index(uint node)
{
    return (block * leaf_count() + node) * args.stride + column;
}

candidate candidate_at(uint place)
{
    place = min(place, args.line_length - 1);
    if (!OF_LABEL_CHANGES)
        return candidate(int(place), uintBitsToFloat(args.costs.at[pixel_at(place)]));
    uint next = min(place + 1, args.line_length - 1);
    bool changes = args.labels.at[pixel_at(place)] != args.labels.at[pixel_at(next)];
    return candidate(int(place), changes ? 0 : NO_SITE);
}

// By the difference of the two parabolas, which stays accurate however far away `place` is.
bool later_wins(candidate earlier, candidate later, int place)
{
    precise float lead = later.cost - earlier.cost;
    precise float gain = args.weight * (float(later.place - earlier.place) *
                                        float((place - earlier.place) + (place - later.place)));
    return lead < gain;
}

// Of the `leaves` from `leaf` on, which are a power of two.
candidate best_of(uint leaf, uint leaves, int place)
{
    for (uint span = leaves / 2; span > 0; span /= 2)
        if (leaf + span < leaf_count() && place >= int(args.crossings.at[node_index(leaf + span)]))
            leaf += span;
    candidate best = candidate_at(leaf * LEAF_PIXELS);
    [[unroll]] for (uint i = 1; i < LEAF_PIXELS; i++) {
        candidate next = candidate_at(leaf * LEAF_PIXELS + i);
        if (later_wins(best, next, place))
            best = next;
    }
    return best;
}
