// Adds up each component's record from a label array.
//
// An invocation walks down a column of its tile and sums in registers while the label stays the
// same. The tile's components then meet in a hash table in shared memory, so that even one that
// fills the image touches its record only once a tile.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "shaders/common/prelude.glsl"
#include "shaders/components/args.h"
#define ARGS measure_args
#include "shaders/common/kernel.glsl"

layout(constant_id = 0) const bool GEOMETRY = false;

// Part of a component, in coordinates within the tile.
struct tally {
    uint size_and_y; // the size in the low SIZE_BITS, and the sum of y above
    uint sum_x;
    uint first; // y * MEASURE_COLUMNS + x
    uint least_x, greatest_x, greatest_y;
};

const uint SIZE_BITS = 14, SLOT_BITS = 9, SLOTS = 1u << SLOT_BITS, PROBES = 4;
shared uint owners[SLOTS], sizes_and_y[SLOTS], firsts[SLOTS];
shared uint sums_x[SLOTS], least_x[SLOTS], greatest_x[SLOTS], greatest_y[SLOTS];

uvec3 corner;
uint corner_index;

void add_to_axis(uint record, uint axis, uint size, uint sum, uint least, uint greatest)
{
    uint origin = corner[axis], high, low;
    atomicMax(args.records.at[record + RECORD_NOT_LEAST + axis], ~(origin + least));
    atomicMax(args.records.at[record + RECORD_GREATEST + axis], origin + greatest);
    umulExtended(origin, size, high, low);
    high += uint(low + sum < low);
    low += sum;
    uint before = atomicAdd(args.records.at[record + RECORD_SUMS + 2 * axis], low);
    high += uint(before + low < low);
    if (high != 0)
        atomicAdd(args.records.at[record + RECORD_SUMS + 2 * axis + 1], high);
}

void add_to_record(uint component, tally part)
{
    uint record = component * (GEOMETRY ? FULL_RECORD : SHORT_RECORD);
    uint size = part.size_and_y % (1u << SIZE_BITS), least_y = part.first / MEASURE_COLUMNS;
    atomicAdd(args.records.at[record + RECORD_SIZE], size);
    atomicMax(args.records.at[record + RECORD_NOT_FIRST],
              ~(corner_index + least_y * args.width + part.first % MEASURE_COLUMNS));
    if (!GEOMETRY)
        return;
    add_to_axis(record, 0, size, part.sum_x, part.least_x, part.greatest_x);
    add_to_axis(record, 1, size, part.size_and_y >> SIZE_BITS, least_y, part.greatest_y);
    if (args.volume != 0)
        add_to_axis(record, 2, size, 0, 0, 0);
}

// `rows` has a bit for each of the column's pixels that belong to the component.
void add_to_table(uint component, uint rows)
{
    uint size = bitCount(rows), x = local_index;
    uint sum_y = bitCount(rows & 0xaaaaaaaau) + 2 * bitCount(rows & 0xccccccccu) +
                 4 * bitCount(rows & 0xf0f0f0f0u) + 8 * bitCount(rows & 0xff00ff00u) +
                 16 * bitCount(rows & 0xffff0000u);
    tally part = tally(size | sum_y << SIZE_BITS, size * x, findLSB(rows) * MEASURE_COLUMNS + x, x,
                       x, findMSB(rows));
    uint slot = component * 0x9e3779b1u >> (32 - SLOT_BITS), probe = 0;
    for (; probe < PROBES; probe++, slot = (slot + 1) % SLOTS) {
        uint owner = owners[slot];
        if (owner == NONE)
            owner = atomicCompSwap(owners[slot], NONE, component);
        if (owner == NONE || owner == component)
            break;
    }
    if (probe == PROBES) {
        add_to_record(component, part);
        return;
    }
    atomicAdd(sizes_and_y[slot], part.size_and_y);
    atomicMin(firsts[slot], part.first);
    if (GEOMETRY) {
        atomicAdd(sums_x[slot], part.sum_x);
        atomicMin(least_x[slot], x);
        atomicMax(greatest_x[slot], x);
        atomicMax(greatest_y[slot], part.greatest_y);
    }
}

uint component_at(uint y)
{
    uint index = corner_index + y * args.width + local_index;
    bool inside = corner.y + y < args.height && index < args.element_count;
    return inside ? args.labels.at[index] - args.first_label : NONE;
}

void walk_column()
{
    uint current = NONE, rows = 0;
    for (uint base = 0; base < MEASURE_ROWS; base += 8) {
        uint components[8];
        [[unroll]] for (uint i = 0; i < 8; i++)
            components[i] = component_at(base + i);
        [[unroll]] for (uint i = 0; i < 8; i++) {
            if (components[i] == NONE)
                continue;
            if (components[i] != current && rows != 0) {
                add_to_table(current, rows);
                rows = 0;
            }
            current = components[i];
            rows |= 1u << (base + i);
        }
    }
    if (rows != 0)
        add_to_table(current, rows);
}

void run()
{
    for (uint slot = local_index; slot < SLOTS; slot += GROUP_SIZE) {
        owners[slot] = firsts[slot] = least_x[slot] = NONE;
        sizes_and_y[slot] = sums_x[slot] = greatest_x[slot] = greatest_y[slot] = 0;
    }
    uint across = divide_up(args.width, MEASURE_COLUMNS), down = divide_up(args.height, MEASURE_ROWS);
    uint plane = group_index() / across / down;
    corner = uvec3(group_index() % across * MEASURE_COLUMNS,
                   group_index() / across % down * MEASURE_ROWS, plane % args.depth);
    corner_index = (plane * args.height + corner.y) * args.width + corner.x;
    barrier();
    if (corner.x + local_index < args.width)
        walk_column();
    barrier();
    for (uint slot = local_index; slot < SLOTS; slot += GROUP_SIZE)
        if (owners[slot] != NONE)
            add_to_record(owners[slot], tally(sizes_and_y[slot], sums_x[slot], firsts[slot],
                                              least_x[slot], greatest_x[slot], greatest_y[slot]));
}
