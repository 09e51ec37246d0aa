// Takes the flag from each edge of the forest that is no bridge, or lies in a dropped component.
// The subtree below an edge has the places between its two arcs, and the edge is a bridge if nothing
// reaches out of those.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/bridges/args.h"
#define ARGS judge_args
#include "shaders/common/kernel.glsl"

// Whether no edge leads out of the places from `first` up to `end`.
bool is_closed(uint first, uint end)
{
    uvec2 bounds = uvec2(first, ~(end - 1));
    uint level = 0, level_size = 2 * item_count;
    while (first < end) {
        if (first % REACH_FAN == 0 && end % REACH_FAN == 0) {
            level += level_size;
            level_size = divide_up(level_size, REACH_FAN);
            first /= REACH_FAN;
            end /= REACH_FAN;
        } else {
            uint entry = first % REACH_FAN != 0 ? first++ : --end;
            if (any(lessThan(args.reaches.at[level + entry], bounds)))
                return false;
        }
    }
    return true;
}

void run()
{
    uint vertex = item_index();
    uint edge = vertex < item_count ? args.owned.at[vertex] : NONE;
    if (edge == NONE)
        return;
    uvec2 forwards = args.links.at[2 * vertex], backwards = args.links.at[2 * vertex + 1];
    uint start = args.starts.at[forwards.x / 2];
    if (args.labels.at[args.ends.at[edge].x] == NONE ||
        !is_closed(start + min(forwards.y, backwards.y), start + max(forwards.y, backwards.y)))
        args.flags.at[edge] = 0;
}
