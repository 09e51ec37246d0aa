// The steps that go out along the frontier's edges.
#include "shaders/search/grid.glsl"

const uint MAX_SPRINT_DEGREE = 64;

// A vertex's edges are the entries of its row, or a pixel's directions.
struct edge_range {
    uint first, end;
    uvec3 position;
};

edge_range range_of(uint vertex)
{
    if (IMAGE)
        return edge_range(first_direction(), end_of_directions(), position_of(vertex));
    uvec2 edges = edges_of(vertex);
    return edge_range(edges.x, edges.y, uvec3(0));
}

// NONE where a pixel has no foreground that way.
uint neighbour_along(edge_range range, uint edge)
{
    if (!IMAGE)
        return args.out_neighbours.at[edge];
    uint row, x, row_words = (args.lattice.width + 31) / 32;
    bool open = step_from(range.position, edge, row, x) &&
                (args.bitmaps.at[row * row_words + x / 32] >> x % 32 & 1) != 0;
    return open ? row * args.lattice.width + x : NONE;
}

bool lowers(uint vertex, uint distance)
{
    return atomicMin(args.distances.at[vertex], distance) > distance;
}

void push_along(edge_range range, uint sharers)
{
    for (uint edge = range.first + local_index % sharers; edge < range.end; edge += sharers) {
        uint neighbour = neighbour_along(range, edge);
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
            push_along(edge_range(chunk.x, chunk.y, uvec3(0)), TEAM_SIZE);
        }
    }
}

// Turn t reads half t % 2 of the local vertices and count t % 3, and fills the next of each.
// A count above LOCAL_CAPACITY means that the workgroup could not keep up.
void sprint_one_level(uint turn, uint count)
{
    for (uint i = local_index / VERTEX_SHARERS; i < count; i += PUSH_SHARE) {
        edge_range range = range_of(local_vertices[turn % 2 * LOCAL_CAPACITY + i]);
        if (range.end - range.first > MAX_SPRINT_DEGREE) {
            atomicOr(local_counts[(turn + 1) % 3], 0x80000000u);
            continue;
        }
        for (uint edge = range.first + local_index % VERTEX_SHARERS; edge < range.end;
             edge += VERTEX_SHARERS) {
            uint neighbour = neighbour_along(range, edge);
            if (neighbour == NONE || !lowers(neighbour, level + turn + 1))
                continue;
            uint place = atomicAdd(local_counts[(turn + 1) % 3], 1);
            if (place < LOCAL_CAPACITY)
                local_vertices[(turn + 1) % 2 * LOCAL_CAPACITY + place] = neighbour;
        }
    }
}

// Returns where the workgroup's last frontier starts in the local vertices, and its size.
uvec2 sprint()
{
    uint share = args.state.of.sprint_share, turns = args.state.of.sprint_end - level;
    uint first = min(group_index() * share, args.state.of.now.vertices);
    uint count = min(args.state.of.now.vertices - first, share), turn = 0;
    if (local_index < count)
        local_vertices[local_index] = vertex_queue(side).at[first + local_index];
    barrier();
    for (; turn < turns && count != 0 && count <= LOCAL_CAPACITY; turn++) {
        if (local_index == 0)
            local_counts[(turn + 2) % 3] = 0;
        sprint_one_level(turn, count);
        barrier();
        count = local_counts[(turn + 1) % 3];
    }
    if (local_index == 0) {
        atomicMax(args.state.of.sprint_reached, level + turn);
        if (count > LOCAL_CAPACITY)
            atomicMin(args.state.of.sprint_broke_at, level + turn - 1);
    }
    return uvec2(turn % 2 * LOCAL_CAPACITY, count > LOCAL_CAPACITY ? 0 : count);
}
