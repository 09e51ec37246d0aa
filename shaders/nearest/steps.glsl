// The steps of struct step_args.
#include "shaders/search/grid.glsl"

layout(constant_id = 0) const bool IMAGE = false;

// The level that an edge leads to, or 0. Its ends are then turned to point there.
uint orient_edge(uint edge, out uvec2 ends)
{
    ends = args.edges.at[edge];
    if (max(ends.x, ends.y) >= args.vertex_count) // building the CSR has reported it
        return 0;
    uint at_source = args.distances.at[ends.x], at_target = args.distances.at[ends.y];
    if (max(at_source, at_target) == NONE)
        return 0;
    if (args.forward != 0 && at_target == at_source + 1)
        return at_target;
    ends = ends.yx;
    return args.backward != 0 && at_source == at_target + 1 ? at_source : 0;
}

uint level_of(uint step)
{
    uvec2 ends;
    uint level = IMAGE ? args.distances.at[step] : orient_edge(step, ends);
    return level == NONE ? 0 : level;
}

uint least_rank_before(uint pixel, uint level)
{
    uvec3 position = position_of(pixel);
    uint least = NONE;
    for (uint left = args.lattice.directions; left != 0; left &= left - 1) {
        uint neighbour = step_from(pixel, position, left);
        if (neighbour != NONE && args.distances.at[neighbour] == level - 1)
            least = min(least, VIEW(LiveWords, args.ranks).at[neighbour]);
    }
    return least;
}

// Passes ranks on along a step. Returns whether that lowered one.
bool take_step(uint step)
{
    LiveWords ranks = VIEW(LiveWords, args.ranks);
    uvec2 ends = uvec2(step);
    uint level = IMAGE ? level_of(step) : orient_edge(step, ends);
    if (level == 0)
        return false;
    uint rank = IMAGE ? least_rank_before(step, level) : ranks.at[ends.x];
    if (rank >= ranks.at[ends.y])
        return false;
    atomicMin(ranks.at[ends.y], rank);
    return true;
}
