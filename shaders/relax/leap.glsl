// Carries distances along a straight passage, many tiles at once. What it writes are lengths of
// real paths, and it queues the tiles that it crosses, so they mend whatever it leaves too great.

layout(constant_id = 0) const bool LEAPS = false; // without, the kernel is a little quicker

const uint WIDEST_PASSAGE = 32, LONGEST_LEAP = 4096;
const uint LOOK_BACK = 40; // how much of the next window lies before the place where a leap ends
const uint LEAP_LOADS = 8;

shared uint leap_end;

// Neighbouring cells on one side of the window.
struct passage {
    uint way, first_line, width;
};

// The one side on which all the gain is through a narrow opening; otherwise the way is NONE.
passage find_passage(bool may_leap)
{
    passage found = passage(NONE, 0, 0);
    if (!LEAPS || !may_leap)
        return found;
    uint count = 0;
    [[unroll]] for (uint way = 0; way < 4; way++) {
        uint low = giving_cells[2 * way], high = giving_cells[2 * way + 1];
        uint first = low != 0 ? findLSB(low) : 32 + findLSB(high);
        uint last = high != 0 ? 32 + findMSB(high) : findMSB(low);
        uint width = bitCount(low) + bitCount(high);
        if (width != 0 && width <= WIDEST_PASSAGE && width == last - first + 1) {
            found = passage(way, first + 1, width);
            count++;
        }
    }
    found.way = count == 1 ? found.way : NONE;
    return found;
}

// Lowers the distances along all the passage's lines, from `start`, until one is blocked or does
// not gain. Returns the number of steps, of which the last few may be left unwritten.
uint fill_passage(passage exit, uvec2 start, uvec2 along, uvec2 across)
{
    uint line_bits = findMSB(2 * exit.width - 1), steps_at_once = GROUP_SIZE >> line_bits;
    uint line = min(local_index & (1u << line_bits) - 1, exit.width - 1), end = LONGEST_LEAP;
    uint first_distance = cells[cell_at(place_on_edge(exit.way, exit.first_line + line))];
    if (local_index == 0)
        leap_end = LONGEST_LEAP;
    barrier();
    for (uint done = 0; done < end; done += LEAP_LOADS * steps_at_once) {
        uint pixels[LEAP_LOADS], own_end = NONE, first_step = done + (local_index >> line_bits);
        [[unroll]] for (uint i = 0; i < LEAP_LOADS; i++) {
            uint step = first_step + i * steps_at_once;
            uvec2 at = start + step * along + line * across;
            bool inside = at.x < args.lattice.width && at.y < args.lattice.height;
            pixels[i] = inside ? at.y * args.lattice.width + at.x : 0;
            uint old = args.distances.at[pixels[i]] * uint(is_foreground(pixels[i])) * uint(inside);
            own_end = min(own_end, old > first_distance + step ? NONE : step);
        }
        if (own_end != NONE)
            atomicMin(leap_end, own_end);
        barrier();
        end = leap_end;
        barrier();
        [[unroll]] for (uint i = 0; i < LEAP_LOADS; i++) {
            uint step = first_step + i * steps_at_once;
            if (step < end && end > LOOK_BACK)
                atomicMin(args.distances.at[pixels[i]], first_distance + step);
        }
    }
    return end;
}

// Returns the corner of the next window's rim.
uvec2 leap(uvec2 corner, passage exit)
{
    uvec2 across = uvec2(exit.way < 2, exit.way >= 2);
    uvec2 along = across.yx * (exit.way % 2 == 0 ? -1 : 1);
    uvec2 start = corner + place_on_edge(exit.way, exit.first_line) + along;
    uint skipped = max(fill_passage(exit, start, along, across), LOOK_BACK) - LOOK_BACK;
    if (skipped != 0) {
        uint step = local_index / 2 * TILE_SIDE, flank = local_index % 2 == 0 ? -1 : exit.width;
        if (step < skipped + TILE_SIDE)
            queue_tile_at(start + min(step, skipped) * along + flank * across);
        if (local_index == 0 && skipped > 2 * TILE_SIDE)
            args.state.of.leapt_far = 1;
        memoryBarrierBuffer();
        barrier();
    }
    uint lowest_step = skipped + (exit.way % 2 == 0 ? TILE_SIDE - 1 : 0);
    return start + lowest_step * along - (TILE_SIDE - exit.width) / 2 * across - 1;
}
