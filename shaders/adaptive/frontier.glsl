// Building the next frontier. A workgroup collects vertices in shared memory, and moves them to
// the queues with a few atomic additions in all.

layout(constant_id = 0) const bool IMAGE = false;
layout(constant_id = 1) const uint CHUNK_EDGES = 256;
layout(constant_id = 2) const uint VERTEX_SHARERS = 4; // invocations that share a small vertex
const uint PUSH_SHARE = GROUP_SIZE / VERTEX_SHARERS;

const uint LOCAL_CAPACITY = 1024, MAX_CHUNKS = 8192;
shared uint local_vertices[2 * LOCAL_CAPACITY]; // an asynchronous step alternates between halves
shared uint local_counts[3];
shared uint group_vertices, group_chunks, group_edges;

uint level, side;

Words vertex_queue(uint which)
{
    // As numbers, since SwiftShader crashes on a choice between two pointers.
    return Words(which == 0 ? uvec2(args.even_vertices) : uvec2(args.odd_vertices));
}

uvec2 edges_of(uint vertex)
{
    return uvec2(args.out_offsets.at[vertex], args.out_offsets.at[vertex + 1]);
}

// The chunks of the largest hubs grow, since one invocation must queue them all.
uint chunk_length(uint degree)
{
    return max(CHUNK_EDGES, degree / MAX_CHUNKS + 1);
}

// How many entries a vertex takes in the queues of vertices and of chunks, and its degree.
uvec3 room_for(uint vertex)
{
    if (IMAGE)
        return uvec3(1, 0, 0);
    uvec2 edges = edges_of(vertex);
    uint degree = edges.y - edges.x;
    return degree > MAX_SMALL_DEGREE ? uvec3(0, divide_up(degree, chunk_length(degree)), degree)
                                     : uvec3(1, 0, degree);
}

void put_in_queues(uint vertex, uvec3 room, uvec2 place)
{
    if (room.x != 0) {
        vertex_queue(side ^ 1).at[place.x] = vertex;
        return;
    }
    uvec2 edges = edges_of(vertex);
    uint first = (side ^ 1) * args.chunk_capacity + place.y, length = chunk_length(room.z);
    for (uint i = 0; i < room.y; i++, edges.x += length)
        args.chunks.at[first + i] = uvec2(edges.x, edges.x + min(length, edges.y - edges.x));
}

uvec2 reserve_in_queues(uint found, uvec3 room)
{
    atomicAdd(args.state.of.next.found, found);
    if (room.z != 0)
        atomicAdd(args.state.of.next.edges, room.z);
    return uvec2(room.x != 0 ? atomicAdd(args.state.of.next.vertices, room.x) : 0,
                 room.y != 0 ? atomicAdd(args.state.of.next.chunks, room.y) : 0);
}

void collect(uint vertex)
{
    uint place = atomicAdd(local_counts[0], 1);
    if (place < 2 * LOCAL_CAPACITY) {
        local_vertices[place] = vertex;
        return;
    }
    uvec3 room = room_for(vertex);
    put_in_queues(vertex, room, reserve_in_queues(1, room));
}

// Every invocation calls this, after a barrier.
void queue_local_vertices(uint first, uint count)
{
    uvec3 own = uvec3(0);
    for (uint i = local_index; i < count; i += GROUP_SIZE)
        own += room_for(local_vertices[first + i]);
    uvec2 place = uvec2(own.x != 0 ? atomicAdd(group_vertices, own.x) : 0,
                        own.y != 0 ? atomicAdd(group_chunks, own.y) : 0);
    if (own.z != 0)
        atomicAdd(group_edges, own.z);
    barrier();
    if (local_index == 0 && count != 0) {
        uvec2 start = reserve_in_queues(count, uvec3(group_vertices, group_chunks, group_edges));
        group_vertices = start.x;
        group_chunks = start.y;
    }
    barrier();
    place += uvec2(group_vertices, group_chunks);
    for (uint i = local_index; i < count; i += GROUP_SIZE) {
        uint vertex = local_vertices[first + i];
        uvec3 room = room_for(vertex);
        put_in_queues(vertex, room, place);
        place += room.xy;
    }
}
