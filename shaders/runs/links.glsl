// Which runs of a word must be united with which runs of earlier words.
//
// Most touching pairs of pixels are implied by others, and are left out. Each rule below leans
// only on links that come earlier in raster order or are of a simpler kind, so none is circular.
//
// The includer sets the variables below, and defines the functions declared here. Offsets are
// from the own word, in words, rows and planes.

uint foreground_at(ivec3 offset); // 0 where it cannot see
uint starts_at(ivec3 offset);
bool is_wanted(ivec3 offset); // whether links to that word are this pass's job
void unite_runs(uint own_ordinal, ivec3 offset, uint ordinal);

uint own_word, own_foreground, own_starts;
uvec3 own_place; // in its tile

const ivec3 LEFT = ivec3(-1, 0, 0), RIGHT = ivec3(1, 0, 0);

// A bit for each pixel that must be united with the one at x, x - 1 or x + 1 in another row.
struct links {
    uint straight, left, right;
};

bool is_in_own_tile(ivec3 offset)
{
    return all(lessThan(own_place + offset, tile_size()));
}

// Whether the word's first pixel is set and so is the one before it.
bool crosses_from_left(ivec3 offset)
{
    return (foreground_at(offset) & foreground_at(offset + LEFT) >> 31) != 0;
}

bool must_link_left()
{
    if (!is_wanted(LEFT))
        return false;
    if (BY_VALUE)
        return (joins_of(own_word, LEFT_PLANE) & 1) != 0;
    return crosses_from_left(ivec3(0)) && !(own_place.y > 0 && crosses_from_left(row_offset(0)));
}

// Bit x of `bridges` says that pixels at x or x + 1 of the two rows are joined some other way.
links without_bridged(links found, uint bridges)
{
    return links(found.straight & ~(bridges | bridges << 1), found.left & ~(bridges << 1),
                 found.right & ~bridges);
}

links binary_links(uint row)
{
    ivec3 offset = row_offset(row);
    uint own = own_foreground, other = foreground_at(offset), both = own & other;
    links found = links(both & ~(both << 1), 0, 0);
    if (row < DIAGONAL_ROW_COUNT) {
        uint own_left = own << 1 | foreground_at(LEFT) >> 31;
        uint own_right = own >> 1 | foreground_at(RIGHT) << 31;
        found.left = own & ~other & ~own_left & (other << 1 | foreground_at(offset + LEFT) >> 31);
        found.right = own & ~other & ~own_right & (other >> 1 | foreground_at(offset + RIGHT) << 31);
    }

    // Three sides of a square imply the fourth.
    if (row == 0 && own_place.y == 0) {
        if (own_place.x > 0 && crosses_from_left(ivec3(0)) && crosses_from_left(offset))
            found.straight &= ~1u;
        if (VOLUME && own_place.z > 0)
            found.straight &= ~(foreground_at(row_offset(1)) & foreground_at(row_offset(2)));
    }
    if (row == 1 && own_place.y > 0) {
        uint above = foreground_at(row_offset(0)), beyond = foreground_at(row_offset(2));
        found.straight &= ~(above & beyond);
        if (REACH > 1)
            found = without_bridged(found, (above | above >> 1) & (beyond | beyond >> 1));
    }

    // A pixel between the two, in a nearer row, touches both.
    if (row >= 2) {
        uint between = foreground_at(row_offset(1)) | foreground_at(ivec3(0, offset.y, 0));
        found = without_bridged(found, between | between >> 1);
    }
    return found;
}

links value_links(uint row)
{
    uint joined = joins_of(own_word, join_plane(row, 0));
    // Set where a pixel is in the same run as the one to its left.
    uint own = own_foreground & ~own_starts;
    uint other = foreground_at(row_offset(row)) & ~starts_at(row_offset(row));
    links found = links(joined & ~(joined << 1 & own & other), 0, 0);
    if (row < DIAGONAL_ROW_COUNT) {
        found.left = joins_of(own_word, join_plane(row, -1)) & ~(joined & other | joined << 1 & own);
        found.right =
            joins_of(own_word, join_plane(row, 1)) & ~(joined & other >> 1 | (joined & own) >> 1);
    }
    return found;
}

links links_to_row(uint row)
{
    ivec3 offset = row_offset(row);
    uint inner = is_wanted(offset) ? NONE : 0, diagonal = row < DIAGONAL_ROW_COUNT ? NONE : 0;
    uint left = diagonal & (inner & ~1u | uint(is_wanted(offset + LEFT)));
    uint right = diagonal & (inner >> 1 | uint(is_wanted(offset + RIGHT)) << 31);
    if (((inner | left | right) & own_foreground) == 0)
        return links(0, 0, 0);
    links found = BY_VALUE ? value_links(row) : binary_links(row);
    return links(found.straight & inner, found.left & left, found.right & right);
}

// Removes a link from one of the pixels in `among`. Gives that pixel's x, and the other's.
ivec2 take_link(inout links pending, uint among)
{
    int dx = (pending.straight & among) != 0 ? 0 : (pending.left & among) != 0 ? -1 : 1;
    if (DIAGONAL_ROW_COUNT == 0)
        dx = 0;
    int x = findLSB(among & (dx == 0 ? pending.straight : dx < 0 ? pending.left : pending.right));
    uint bit = 1u << x;
    pending.straight ^= dx == 0 ? bit : 0;
    pending.left ^= dx < 0 ? bit : 0;
    pending.right ^= dx > 0 ? bit : 0;
    return ivec2(x, x + dx);
}

uint linked_pixels(links pending)
{
    return pending.straight | pending.left | pending.right;
}

// The word, and the run in it, at an x from -1 to 32 of another row.
uint ordinal_in_row(inout ivec3 offset, int x)
{
    if (DIAGONAL_ROW_COUNT > 0)
        offset.x = x >> 5;
    return ordinal_at(starts_at(offset), x & 31);
}

// One loop for all rows, so that an invocation need not wait for its neighbours after each.
void unite_with_rows(links pending[4])
{
    links current = pending[0];
    for (uint row = 0;;) {
        [[unroll]] for (uint next = 1; next < ROW_COUNT; next++) {
            if (row < next && linked_pixels(current) == 0) {
                current = pending[next];
                row = next;
            }
        }
        if (linked_pixels(current) == 0)
            break;
        ivec2 link = take_link(current, NONE);
        ivec3 offset = row_offset(row);
        uint ordinal = ordinal_in_row(offset, link.y);
        unite_runs(ordinal_at(own_starts, link.x), offset, ordinal);
    }
}

void unite_with_left()
{
    unite_runs(0, LEFT, ordinal_at(starts_at(LEFT), 31));
}
