// A pixel's earlier neighbours: the one to its left, and up to three in each of four rows.

layout(constant_id = 1) const bool BY_VALUE = false;
layout(constant_id = 2) const bool VOLUME = false;
layout(constant_id = 3) const uint REACH = 1; // along how many axes a neighbour may differ

// The rows that hold a neighbour at the same x, and those that hold one at x - 1 and x + 1 too.
const uint ROW_COUNT = !VOLUME ? 1u : REACH == 1 ? 2u : 4u;
const uint DIAGONAL_ROW_COUNT = REACH == 1 ? 0u : !VOLUME ? 1u : REACH == 2 ? 2u : 4u;

// Above; behind; behind and above; behind and below.
ivec3 row_offset(uint row)
{
    return ivec3(0, row == 1 ? 0 : row == 3 ? 1 : -1, row == 0 ? 0 : -1);
}

// Which bit plane says that a pixel joins each neighbour.
const uint LEFT_PLANE = 0;
const uint PLANE_COUNT = 1 + ROW_COUNT + 2 * DIAGONAL_ROW_COUNT;

uint join_plane(uint row, int dx)
{
    return dx == 0 ? 1 + row : 1 + ROW_COUNT + 2 * row + uint(dx > 0);
}
