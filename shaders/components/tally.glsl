// Adds parts of components to their records in args.records. The includer defines AXES: how many
// are measured, or 0 for short records; and RECORD_AXIS(axis).
//
// A workgroup's parts first meet in a hash table in shared memory, so that even a component that
// fills the input touches its record only once for each workgroup.

struct tally {
    uint size, first;
    uvec3 least, greatest;
    uvec3 sums, sums_high;
};

const tally NO_TALLY = tally(0, NONE, uvec3(NONE), uvec3(0), uvec3(0), uvec3(0));

// A slot has the layout of a record, with 1 + its component in place of the value.
const uint SLOT_BITS = AXES > 0 ? 8u : 10u, SLOTS = 1u << SLOT_BITS, PROBES = 4;
const uint SLOT_WORDS = AXES > 0 ? FULL_RECORD : SHORT_RECORD + 1;
shared uint table[SLOT_WORDS * SLOTS];

#define IN_SLOT(field) table[(field) * SLOTS + slot]
#define IN_RECORD(field) args.records.at[component * (AXES > 0 ? FULL_RECORD : SHORT_RECORD) + (field)]
#define SAME_AXIS(axis) (axis)

#define ADD_TALLY(WORD, AXIS, part)                                                        \
    atomicAdd(WORD(RECORD_SIZE), part.size);                                               \
    atomicMax(WORD(RECORD_NOT_FIRST), ~part.first);                                        \
    [[unroll]] for (uint axis = 0; axis < AXES; axis++) {                                  \
        atomicMax(WORD(RECORD_NOT_LEAST + AXIS(axis)), ~part.least[axis]);                 \
        atomicMax(WORD(RECORD_GREATEST + AXIS(axis)), part.greatest[axis]);                \
        uint low = part.sums[axis], before = atomicAdd(WORD(RECORD_SUMS + 2 * AXIS(axis)), low); \
        uint high = part.sums_high[axis] + uint(before + low < low);                       \
        if (high != 0)                                                                     \
            atomicAdd(WORD(RECORD_SUMS + 2 * AXIS(axis) + 1), high);                       \
    }

void add_to_record(uint component, tally part)
{
    ADD_TALLY(IN_RECORD, RECORD_AXIS, part)
}

// Every invocation must call.
void open_table()
{
    for (uint word = local_index; word < SLOT_WORDS * SLOTS; word += GROUP_SIZE)
        table[word] = 0;
    barrier();
}

void add_to_table(uint component, tally part)
{
    uint slot = component * 0x9e3779b1u >> (32 - SLOT_BITS), probe = 0;
    for (; probe < PROBES; probe++, slot = (slot + 1) % SLOTS) {
        uint owner = IN_SLOT(RECORD_VALUE);
        if (owner == 0)
            owner = atomicCompSwap(IN_SLOT(RECORD_VALUE), 0, component + 1);
        if (owner == 0 || owner == component + 1)
            break;
    }
    if (probe == PROBES) {
        add_to_record(component, part);
        return;
    }
    ADD_TALLY(IN_SLOT, SAME_AXIS, part)
}

// Every invocation must call.
void close_table()
{
    barrier();
    for (uint slot = local_index; slot < SLOTS; slot += GROUP_SIZE) {
        if (IN_SLOT(RECORD_VALUE) == 0)
            continue;
        tally part = NO_TALLY;
        part.size = IN_SLOT(RECORD_SIZE);
        part.first = ~IN_SLOT(RECORD_NOT_FIRST);
        [[unroll]] for (uint axis = 0; axis < AXES; axis++) {
            part.least[axis] = ~IN_SLOT(RECORD_NOT_LEAST + axis);
            part.greatest[axis] = IN_SLOT(RECORD_GREATEST + axis);
            part.sums[axis] = IN_SLOT(RECORD_SUMS + 2 * axis);
            part.sums_high[axis] = IN_SLOT(RECORD_SUMS + 2 * axis + 1);
        }
        add_to_record(IN_SLOT(RECORD_VALUE) - 1, part);
    }
}
