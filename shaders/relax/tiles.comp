// Each workgroup loads a queued tile and its rim into shared memory, and sweeps along all its lines
// in every direction until no distance falls. It queues the tiles that stand to gain from that, or
// where there is just one, as along a passage, goes on to that one itself.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/relax/args.h"
#define ARGS relax_args
#include "shaders/common/kernel.glsl"
#include "shaders/search/grid.glsl"
#include "shaders/relax/queue.glsl"

const uint RIMMED_SIDE = TILE_SIDE + 2, PITCH = RIMMED_SIDE + 1; // odd, against bank conflicts
const uint LOADS = (RIMMED_SIDE * RIMMED_SIDE + GROUP_SIZE - 1) / GROUP_SIZE;
const uint BLOCKED = 0, FAR = 0xfffffff0u; // any other cell is a distance plus one
const uint OWN_TILE = 1u << 4;

shared uint cells[RIMMED_SIDE * PITCH];
shared uint last_change; // the number of the last round in which a cell fell
shared uint to_relax;    // a bit for each tile of the 3 x 3 around this one

uint loaded[LOADS];

// Places count from the rim's corner, and may wrap below 0 in the image.
uint cell_at(uvec2 place)
{
    return place.y * PITCH + place.x;
}

uvec2 loaded_place(uint load)
{
    uint index = load * GROUP_SIZE + local_index;
    return uvec2(index % RIMMED_SIDE, index / RIMMED_SIDE);
}

void load_tile(uvec2 corner)
{
    [[unroll]] for (uint i = 0; i < LOADS; i++) { // without a branch, so that the loads overlap
        uvec2 at = corner + loaded_place(i);
        bool inside = at.x < args.lattice.width && at.y < args.lattice.height;
        uint pixel = inside ? at.y * args.lattice.width + at.x : 0;
        uint cell = min(VIEW(LiveWords, args.distances).at[pixel], FAR - 1) + 1;
        loaded[i] = cell * uint(is_foreground(pixel)) * uint(inside);
    }
    [[unroll]] for (uint i = 0; i < LOADS; i++)
        if (loaded_place(i).y < RIMMED_SIDE)
            cells[cell_at(loaded_place(i))] = loaded[i];
}

void store_tile(uvec2 corner)
{
    [[unroll]] for (uint i = 0; i < LOADS; i++) {
        uvec2 place = loaded_place(i), at = corner + place;
        uint cell = place.y < RIMMED_SIDE ? cells[cell_at(place)] : FAR;
        if (cell < loaded[i])
            atomicMin(args.distances.at[at.y * args.lattice.width + at.x], cell - 1);
    }
}

// Carries distances over TILE_SIDE cells, `stride` apart. A diagonal wraps around: at step
// `restart` it leaves the tile, and goes on `jump` cells away.
bool sweep(uint cell, uint stride, const bool wraps, uint restart, uint jump)
{
    const uint AHEAD = 16; // cells that are loaded together, and stored together if any fell
    uint last = cells[cell - stride];
    uint before_restart = wraps ? cells[cell + (restart - 1) * stride + jump] : BLOCKED;
    bool changed = false;
    for (uint done = 0; done < TILE_SIDE; done += AHEAD) {
        uint at[AHEAD], values[AHEAD], fallen = 0;
        [[unroll]] for (uint i = 0; i < AHEAD; i++) {
            at[i] = cell + (done + i) * stride + (wraps && done + i >= restart ? jump : 0);
            values[i] = cells[at[i]];
        }
        [[unroll]] for (uint i = 0; i < AHEAD; i++) {
            last = wraps && done + i == restart ? before_restart : last;
            last = last == BLOCKED ? values[i] : min(values[i], last + 1);
            fallen |= last ^ values[i];
            values[i] = last;
        }
        if (fallen == 0)
            continue;
        changed = true;
        [[unroll]] for (uint i = 0; i < AHEAD; i++)
            atomicMin(cells[at[i]], values[i]);
    }
    return changed;
}

bool has_diagonals()
{
    return bitCount(args.lattice.directions) > 4;
}

// An invocation has a line, and one of four directions along the axes and the diagonals.
bool sweep_lines()
{
    uint line = local_index % TILE_SIDE, way = local_index / TILE_SIDE;
    uint sign = way % 2 == 0 ? 1 : -1, edge = way % 2 == 0 ? 1 : TILE_SIDE;
    uint down_column = cell_at(uvec2(line + 1, edge)), along_row = cell_at(uvec2(edge, line + 1));
    bool changed = sweep(way < 2 ? down_column : along_row, sign * (way < 2 ? PITCH : 1), false, 0, 0);
    if (!has_diagonals())
        return changed;
    uint slant = way < 2 ? 1 : -1, restart = way < 2 ? TILE_SIDE - line : line + 1;
    return sweep(down_column, sign * PITCH + slant, true, restart, -slant * TILE_SIDE) || changed;
}

// An invocation has a cell on the tile's edge, and looks at the rim's cells beside it.
void find_gaining_tiles()
{
    uint line = local_index % TILE_SIDE + 1, way = local_index / TILE_SIDE;
    uint edge = way % 2 == 0 ? 1 : TILE_SIDE, rim = way % 2 == 0 ? 0 : TILE_SIDE + 1;
    uint own = cells[cell_at(way < 2 ? uvec2(line, edge) : uvec2(edge, line))];
    if (own == BLOCKED || own > args.state.of.limit)
        return;
    uint spread = uint(has_diagonals());
    for (uint along = line - spread; along <= line + spread; along++) {
        uvec2 place = way < 2 ? uvec2(along, rim) : uvec2(rim, along);
        uvec2 tile = (place + TILE_SIDE - 1) / TILE_SIDE;
        if (cells[cell_at(place)] > own + 1)
            atomicOr(to_relax, 1u << (tile.y * 3 + tile.x));
    }
}

uint tile_beside(uint tile, uint which, uint tiles_across)
{
    return tile + (which / 3 - 1) * tiles_across + which % 3 - 1;
}

void run()
{
    if (group_index() >= args.state.of.count)
        return;
    uint side = args.state.of.side, rounds = args.state.of.rounds, round = 0;
    uint tiles_across = divide_up(args.lattice.width, TILE_SIDE);
    if (local_index == 0) {
        to_relax = dequeue(side, group_index());
        last_change = 0;
    }
    barrier();
    uint tile = to_relax, next;
    while (true) {
        uvec2 corner = uvec2(tile % tiles_across, tile / tiles_across) * TILE_SIDE - 1;
        load_tile(corner);
        barrier();
        bool changed;
        do {
            round++;
            if (sweep_lines())
                last_change = round;
            barrier();
            changed = last_change >= round;
        } while (changed && round < rounds);
        if (local_index == 0)
            to_relax = changed ? OWN_TILE : 0;
        store_tile(corner);
        barrier();
        find_gaining_tiles();
        memoryBarrierBuffer();
        barrier();
        next = to_relax;
        if (bitCount(next) != 1 || round + 2 > rounds)
            break;
        tile = tile_beside(tile, findLSB(next), tiles_across);
    }
    if (local_index < 9 && (next >> local_index & 1) != 0)
        enqueue(side ^ 1, tile_beside(tile, local_index, tiles_across));
}
