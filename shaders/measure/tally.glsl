// Gathers pixels into the rows of args.tallies, which start as zeros. A row is MAXIMA words that
// keep the greatest, and then SUM_WORDS words of integer sums, each the lowest word first. No sum
// overflows, so all of them can be added as one long number, and the order does not matter.
//
// An invocation tallies in registers while the row stays the same. A tile's rows then meet in a
// hash table in shared memory, so that even one that fills the image is touched only once a tile.
//
// The shader defines MAXIMA, SUM_WORDS, LOADS (how many pixels to read ahead) and these three:
uint row_of(uint pixel, out uvec2 key); // or NONE
void begin_row(uint row);
void tally_pixel(uint pixel, uint row, uvec2 key); // with raise() and add()

#include "shaders/measure/walk.glsl"

const uint TALLY_WORDS = MAXIMA + SUM_WORDS, PROBES = 4;
const uint SLOT_BITS = 8 + uint(TALLY_WORDS <= 8) + uint(TALLY_WORDS == 1) * 2;
const uint SLOTS = 1u << SLOT_BITS;
shared uint owners[SLOTS], table[TALLY_WORDS * SLOTS];

uint part[TALLY_WORDS];

void raise(uint maximum, uint value)
{
    part[maximum] = max(part[maximum], value);
}

// Adds to the sum that has `words` words from `first`.
void add(uint first, uint words, uvec4 value)
{
    uint carry = 0;
    [[unroll]] for (uint i = 0; i < words; i++) {
        uint term = i < 4 ? value[i % 4] + carry : carry;
        part[MAXIMA + first + i] += term;
        carry = uint(term < carry || part[MAXIMA + first + i] < term);
    }
}

// Adds `part` to a slot of the table, or to the row itself if `slot` is NONE.
void hand_over(uint row, uint slot)
{
    uint carry = 0;
    [[unroll]] for (uint i = 0; i < TALLY_WORDS; i++) {
        uint term = part[i] + carry, before;
        carry = uint(term < carry);
        if (term == 0)
            continue;
        if (i < MAXIMA && slot == NONE) {
            atomicMax(args.tallies.at[row * TALLY_WORDS + i], term);
        } else if (i < MAXIMA) {
            atomicMax(table[i * SLOTS + slot], term);
        } else {
            if (slot == NONE)
                before = atomicAdd(args.tallies.at[row * TALLY_WORDS + i], term);
            else
                before = atomicAdd(table[i * SLOTS + slot], term);
            carry = uint(before + term < term);
        }
    }
}

// NONE if the table is crowded there.
uint slot_of(uint row)
{
    uint slot = row * 0x9e3779b1u >> (32 - SLOT_BITS);
    for (uint probe = 0; probe < PROBES; probe++, slot = (slot + 1) % SLOTS) {
        uint owner = owners[slot];
        if (owner == NONE)
            owner = atomicCompSwap(owners[slot], NONE, row);
        if (owner == NONE || owner == row)
            return slot;
    }
    return NONE;
}

void walk_column(uint first)
{
    uint current = NONE;
    [[dont_unroll]] for (uint step = 0; step < WALK_ROWS; step += LOADS) {
        uint rows[LOADS];
        uvec2 keys[LOADS];
        [[unroll]] for (uint i = 0; i < LOADS; i++) {
            // Clamping rather than branching lets the loads start together.
            uint pixel = first + (step + i) * args.walk.pitch;
            uint row = row_of(min(pixel, args.walk.count - 1), keys[i]);
            rows[i] = pixel < args.walk.count ? row : NONE;
        }
        [[unroll]] for (uint i = 0; i < LOADS; i++) {
            if (rows[i] == NONE)
                continue;
            if (rows[i] != current) {
                if (current != NONE)
                    hand_over(current, slot_of(current));
                [[unroll]] for (uint word = 0; word < TALLY_WORDS; word++)
                    part[word] = 0;
                current = rows[i];
                begin_row(current);
            }
            tally_pixel(first + (step + i) * args.walk.pitch, current, keys[i]);
        }
    }
    if (current != NONE)
        hand_over(current, slot_of(current));
}

void run()
{
    for (uint slot = local_index; slot < SLOTS; slot += GROUP_SIZE) {
        owners[slot] = NONE;
        [[unroll]] for (uint i = 0; i < TALLY_WORDS; i++)
            table[i * SLOTS + slot] = 0;
    }
    barrier();
    if (walk_start() < args.walk.count)
        walk_column(walk_start());
    barrier();
    for (uint slot = local_index; slot < SLOTS; slot += GROUP_SIZE) {
        if (owners[slot] == NONE)
            continue;
        [[unroll]] for (uint i = 0; i < TALLY_WORDS; i++)
            part[i] = table[i * SLOTS + slot];
        hand_over(owners[slot], NONE);
    }
}
