// Each workgroup loads a queued tile and its rim into shared memory, and sweeps along all its lines
// in every direction until no distance falls. It queues the tiles that stand to gain from that, or
// where there is just one, goes on to that one itself. Where the gain leaves by a narrow passage,
// it leaps along that, and goes on with a window of a tile's size around the place where it lands.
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

shared uint cells[RIMMED_SIDE * PITCH];
shared uint last_change; // the number of the last round in which a cell fell
// For each side of the window: the tiles that stand to gain, as bits of the 3 x 3 from the one that
// holds the rim's corner, and the cells on the edge that they gain from.
shared uint gaining_tiles[4], giving_cells[4 * 2];
shared uint first_tile;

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

// The sides are the top, the bottom, the left and the right.
uvec2 place_on_edge(uint way, uint line)
{
    uint edge = way % 2 == 0 ? 1 : TILE_SIDE;
    return way < 2 ? uvec2(line, edge) : uvec2(edge, line);
}

uint tile_bit(uvec2 corner, uvec2 place)
{
    uvec2 tile = (corner % TILE_SIDE + place) / TILE_SIDE;
    return 1u << (tile.y * 3 + tile.x);
}

// An invocation has a cell on the window's edge, and looks at the rim's cells beside it.
void find_gains(uvec2 corner)
{
    uint line = local_index % TILE_SIDE + 1, way = local_index / TILE_SIDE;
    uint rim = way % 2 == 0 ? 0 : TILE_SIDE + 1, own = cells[cell_at(place_on_edge(way, line))];
    if (own == BLOCKED || own > args.state.of.limit)
        return;
    uint spread = uint(has_diagonals()), tiles = 0;
    for (uint along = line - spread; along <= line + spread; along++) {
        uvec2 place = way < 2 ? uvec2(along, rim) : uvec2(rim, along);
        tiles |= cells[cell_at(place)] > own + 1 ? tile_bit(corner, place) : 0;
    }
    if (tiles != 0) {
        atomicOr(gaining_tiles[way], tiles);
        atomicOr(giving_cells[local_index / 32], 1u << local_index % 32);
    }
}

// The tile that holds a pixel is queued for the next step, if that is in the image.
void queue_tile_at(uvec2 pixel)
{
    uvec2 tile = pixel / TILE_SIDE;
    uvec2 counts = (uvec2(args.lattice.width, args.lattice.height) + TILE_SIDE - 1) / TILE_SIDE;
    if (all(lessThan(tile, counts)))
        enqueue(args.state.of.side ^ 1, tile.y * counts.x + tile.x);
}

uvec2 origin_of_tile(uvec2 corner, uint which)
{
    return (corner / TILE_SIDE + uvec2(which % 3, which / 3)) * TILE_SIDE;
}

void queue_tiles(uvec2 corner, uint tiles)
{
    if (local_index < 9 && (tiles >> local_index & 1) != 0)
        queue_tile_at(origin_of_tile(corner, local_index));
}

#include "shaders/relax/leap.glsl"

// Returns whether distances may fall further in it.
bool relax_window(uvec2 corner, inout uint round, uint rounds)
{
    load_tile(corner);
    barrier();
    if (local_index < 8)
        gaining_tiles[local_index / 2] = giving_cells[local_index] = 0;
    bool changed;
    do {
        round++;
        if (sweep_lines())
            last_change = round;
        barrier();
        changed = last_change >= round;
    } while (changed && round < rounds);
    store_tile(corner);
    find_gains(corner);
    memoryBarrierBuffer();
    barrier();
    return changed;
}

void run()
{
    if (group_index() >= args.state.of.count)
        return;
    uint rounds = args.state.of.rounds, round = 0;
    bool may_leap = args.state.of.may_leap != 0;
    uint tiles_across = divide_up(args.lattice.width, TILE_SIDE);
    if (local_index == 0) {
        first_tile = dequeue(args.state.of.side, group_index());
        last_change = 0;
    }
    barrier();
    uvec2 corner = uvec2(first_tile % tiles_across, first_tile / tiles_across) * TILE_SIDE - 1;
    while (true) {
        bool unsettled = relax_window(corner, round, rounds), goes_on = round + 2 <= rounds;
        passage exit = find_passage(may_leap && goes_on);
        uint tiles = 0;
        [[unroll]] for (uint way = 0; way < 4; way++)
            tiles |= way == exit.way ? 0 : gaining_tiles[way];
        [[unroll]] for (uint i = 0; i < 4 && unsettled; i++)
            tiles |= tile_bit(corner, 1 + uvec2(i % 2, i / 2) * (TILE_SIDE - 1));

        if (exit.way != NONE) {
            queue_tiles(corner, tiles);
            corner = leap(corner, exit);
        } else if (goes_on && bitCount(tiles) == 1) {
            corner = origin_of_tile(corner, findLSB(tiles)) - 1;
        } else {
            queue_tiles(corner, tiles);
            return;
        }
    }
}
