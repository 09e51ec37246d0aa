// Reads a large body on all cores, with the outcome of reading it from start to end.
//
// Each piece is read on the guess that a row starts where it does. The guess is right if the piece
// before it stops just there. A piece that was guessed wrong, or that failed, is read again in its
// turn, with its true line number: so errors, too, are those of a single pass.
#pragma once

#include "api/formats/decode/graph/graph_builder.h"

enum { MAX_PIECE_NOTES = 2 };

struct piece {
    struct graph_builder *builder;
    size_t at, limit; // in the reader's unit: bytes, or rows
    uint64_t line;    // of `at`

    // For the reader's own use. Counts are summed over the pieces; of lines, the first is kept.
    uint64_t counts[2];
    uint64_t lines[MAX_PIECE_NOTES]; // 0 for none
};

struct piece_reader {
    // Adds the rows that start before `limit`, and moves `at` and `line` past them. It reports to
    // the builder's arena, gives no warning, and may run beside itself.
    bool (*read)(const void *context, struct piece *piece);
    // Where a row is likely to start, at or after `at`. NULL if one starts everywhere.
    size_t (*find_row)(const void *context, size_t at);
    size_t smallest; // piece that is worth a thread
    const void *context;
};

bool read_in_pieces(const struct piece_reader *reader, struct piece *whole);

// For text with one row a line. `add_line` is not given blank lines and comments, and finds the
// line's number in the builder's `place`.
struct line_reader {
    bool (*add_line)(const void *context, struct piece *piece, struct span line);
    const char *comment_marks;
    const void *context;
};

// Takes all of `lines`. `whole` needs only its builder.
bool read_lines_in_pieces(const struct line_reader *reader, struct lines *lines,
                          struct piece *whole);

enum { SMALLEST_TEXT_PIECE = 128 << 10 };
