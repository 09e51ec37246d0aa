// The steps that go out along the frontier's edges.
#include "shaders/search/grid.glsl"

const uint MAX_ASYNC_DEGREE = 64;

uint own_directions;

// An invocation's share of a vertex's edges: entries of its row from `next`, or a pixel's
// directions as the bits of `next`.
struct edge_range {
    uint next, end;
    uint pixel;
    uvec3 position;
};

edge_range share_of_row(uvec2 edges, uint sharers)
{
    return edge_range(edges.x + local_index % sharers, edges.y, 0, uvec3(0));
}

edge_range range_of(uint vertex)
{
    if (IMAGE)
        return edge_range(own_directions, 0, vertex, position_of(vertex));
    return share_of_row(edges_of(vertex), VERTEX_SHARERS);
}

bool has_more(edge_range range)
{
    return IMAGE ? range.next != 0 : range.next < range.end;
}

// NONE where a pixel has no foreground that way.
uint take_neighbour(inout edge_range range, uint sharers)
{
    uint edge = range.next;
    range.next = IMAGE ? edge & (edge - 1) : edge + sharers;
    return IMAGE ? open_step_from(range.pixel, range.position, edge) : args.out_neighbours.at[edge];
}

bool lowers(uint vertex, uint distance)
{
    return atomicMin(args.distances.at[vertex], distance) > distance;
}

void push_along(edge_range range, uint sharers)
{
    while (has_more(range)) {
        uint neighbour = take_neighbour(range, sharers);
        if (neighbour != NONE && args.distances.at[neighbour] > level + 1 &&
            lowers(neighbour, level + 1))
            collect(neighbour);
    }
}

void push()
{
    uint vertex_groups = divide_up(args.state.of.now.vertices, PUSH_SHARE);
    if (group_index() < vertex_groups) {
        uint index = item_index() / VERTEX_SHARERS;
        if (index < args.state.of.now.vertices)
            push_along(range_of(vertex_queue(side).at[index]), VERTEX_SHARERS);
    } else if (!IMAGE) {
        uint index = (group_index() - vertex_groups) * (GROUP_SIZE / TEAM_SIZE) + local_index / TEAM_SIZE;
        if (index < args.state.of.now.chunks) {
            uvec2 chunk = args.chunks.at[side * args.chunk_capacity + index];
            push_along(share_of_row(chunk, TEAM_SIZE), TEAM_SIZE);
        }
    }
}

// Round r reads half r % 2 of the local vertices and count r % 3, and fills the next of each.
// A count above LOCAL_CAPACITY means that the workgroup could not keep up.
void expand_local_level(uint round, uint count)
{
    for (uint i = local_index / VERTEX_SHARERS; i < count; i += PUSH_SHARE) {
        edge_range range = range_of(local_vertices[round % 2 * LOCAL_CAPACITY + i]);
        if (!IMAGE && range.next + MAX_ASYNC_DEGREE < range.end) {
            atomicOr(local_counts[(round + 1) % 3], 0x80000000u);
            continue;
        }
        while (has_more(range)) {
            uint neighbour = take_neighbour(range, VERTEX_SHARERS);
            if (neighbour == NONE || !lowers(neighbour, level + round + 1))
                continue;
            uint place = atomicAdd(local_counts[(round + 1) % 3], 1);
            if (place < LOCAL_CAPACITY)
                local_vertices[(round + 1) % 2 * LOCAL_CAPACITY + place] = neighbour;
        }
    }
}

// Returns where the workgroup's last frontier starts in the local vertices, and its size.
uvec2 run_async()
{
    uint share = args.state.of.async_share, rounds = args.state.of.async_end - level;
    uint first = min(group_index() * share, args.state.of.now.vertices);
    uint count = min(args.state.of.now.vertices - first, share), round = 0;
    for (uint i = local_index; i < count; i += GROUP_SIZE)
        local_vertices[i] = vertex_queue(side).at[first + i];
    barrier();
    for (; round < rounds && count != 0 && count <= LOCAL_CAPACITY; round++) {
        if (local_index == 0)
            local_counts[(round + 2) % 3] = 0;
        expand_local_level(round, count);
        barrier();
        count = local_counts[(round + 1) % 3];
    }
    if (local_index == 0) {
        atomicMax(args.state.of.async_reached, level + round);
        if (count > LOCAL_CAPACITY)
            atomicMin(args.state.of.async_broke_at, level + round - 1);
    }
    return uvec2(round % 2 * LOCAL_CAPACITY, count > LOCAL_CAPACITY ? 0 : count);
}
