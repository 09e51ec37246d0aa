// The steps that visit every vertex. A workgroup takes SWEEP_BLOCK of them.

const uint SWEEP_WORDS = SWEEP_BLOCK / 32;
const uint MAX_LONE_PROBES = 64; // after which the whole workgroup searches a vertex's row
const uint MAX_JOINT_PROBES = 2048; // for an invocation, after which the level is pushed instead
shared uint swept_bits[SWEEP_WORDS];

uint first_swept()
{
    return group_index() * SWEEP_BLOCK;
}

uint swept_count()
{
    return args.vertex_count - min(first_swept(), args.vertex_count);
}

uint bitmap_word(uint which, uint vertex)
{
    return which * divide_up(args.vertex_count, 32) + vertex / 32;
}

bool was_visited(uint vertex)
{
    return (args.bitmaps.at[bitmap_word(side, vertex)] >> vertex % 32 & 1) != 0;
}

void gather()
{
    for (uint i = local_index; i < min(swept_count(), SWEEP_BLOCK); i += GROUP_SIZE) {
        uint distance = args.distances.at[first_swept() + i];
        if (distance == level)
            collect(first_swept() + i);
        else if (distance > level && distance != NONE) // left by a step that did not complete
            args.distances.at[first_swept() + i] = NONE;
    }
}

void snapshot()
{
    for (uint i = local_index; i < min(swept_count(), SWEEP_BLOCK); i += GROUP_SIZE)
        if (args.distances.at[first_swept() + i] != NONE)
            atomicOr(swept_bits[i / 32], 1u << i % 32);
    barrier();
    if (local_index < SWEEP_WORDS && local_index * 32 < swept_count())
        args.bitmaps.at[bitmap_word(side, first_swept()) + local_index] = swept_bits[local_index];
}

void claim_swept(uint i)
{
    args.distances.at[first_swept() + i] = level + 1;
    atomicOr(swept_bits[i / 32], 1u << i % 32);
}

// An unvisited vertex's visited in-neighbours are all in the frontier, so one bitmap is enough.
void pull_alone(uint i)
{
    uint vertex = first_swept() + i;
    if (was_visited(vertex))
        return;
    uint edge = args.in_offsets.at[vertex], end = args.in_offsets.at[vertex + 1];
    uint stop = min(end, edge + MAX_LONE_PROBES);
    bool found = false;
    for (; edge < stop && !found; edge += 2) { // two at a time, so that their loads overlap
        uint a = args.in_neighbours.at[edge], b = args.in_neighbours.at[min(edge + 1, stop - 1)];
        bool a_visited = was_visited(a), b_visited = was_visited(b);
        found = a_visited || b_visited;
    }
    if (found)
        claim_swept(i);
    else if (stop < end)
        local_vertices[atomicAdd(local_counts[1], 1)] = i;
}

void pull_together(uint i, inout uint probes)
{
    uint end = args.in_offsets.at[first_swept() + i + 1];
    uint edge = args.in_offsets.at[first_swept() + i] + MAX_LONE_PROBES + local_index;
    for (; edge < end && (swept_bits[i / 32] >> i % 32 & 1) == 0; edge += GROUP_SIZE) {
        if (probes++ >= MAX_JOINT_PROBES) {
            args.state.of.pull_gave_up = 1;
            return;
        }
        if (was_visited(args.in_neighbours.at[edge]))
            claim_swept(i);
    }
}

void pull()
{
    for (uint i = local_index; i < min(swept_count(), SWEEP_BLOCK); i += GROUP_SIZE)
        pull_alone(i);
    barrier();
    for (uint waiting = 0, probes = 0; waiting < local_counts[1]; waiting++)
        pull_together(local_vertices[waiting], probes);
    barrier();
    if (local_index < SWEEP_WORDS && local_index * 32 < swept_count()) {
        uint vertex = first_swept() + local_index * 32, found = swept_bits[local_index];
        args.bitmaps.at[bitmap_word(side ^ 1, vertex)] =
            args.bitmaps.at[bitmap_word(side, vertex)] | found;
        atomicAdd(local_counts[2], bitCount(found));
    }
    barrier();
    if (local_index == 0 && local_counts[2] != 0)
        atomicAdd(args.state.of.next.found, local_counts[2]);
}
