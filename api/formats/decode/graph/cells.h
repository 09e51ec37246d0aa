// What a field of a table means: an integer id, a text id, a missing one, or a weight.
//
// A column holds integers if all of its ids are integers, which shows only at its end. So columns
// are read as integers until one proves to be text, and then the table is read again.
#pragma once

#include "api/formats/decode/graph/id_list.h"
#include "api/formats/decode/text/decimal_mark.h"

// Of a row's ids and values. A set of them is one word.
enum { MAX_CELLS = 64 };

// What the way that it is written says about a field.
enum cell_kind {
    CELL_UNTYPED,
    CELL_BARE,   // has no quotes, in a table that quotes its text
    CELL_QUOTED, // has quotes, in a table that quotes nothing else
    CELL_NUMBER, // in a format with types, such as JSON
    CELL_TEXT,   // likewise
};

struct cell {
    struct span text; // empty for null
    enum cell_kind kind;
};

// In each set, bit c stands for the column of cell c.
struct cell_rules {
    uint64_t text_columns; // which hold something other than integers
    uint64_t text_ids;     // those, and any that name the same vertices as one of those
    uint64_t link_columns; // whose values link records
    bool exact;            // text is never taken for a number
    bool knows_missing;    // only the words in `missing` stand for a missing id
    struct names missing;
    char decimal_mark; // of weights; 0 until it is known
    char delimiter;    // of the table, if it is text
};

// What the cells so far have held. Start it as zeros.
struct cell_tally {
    uint64_t found_text;     // columns that have proved to be text
    uint64_t negative, huge; // columns with an integer below 0; of 2^63 or more
    uint64_t plain, floats;  // columns with an id such as 2; text columns with one such as 2.0
    char float_example[32];
    unsigned decimals;   // for judge_decimals
    unsigned directions; // enum direction_word
};

enum direction_word { SAYS_DIRECTED = 1, SAYS_UNDIRECTED = 2, SAYS_OTHER = 4 };

void cell_tally_add(struct cell_tally *tally, const struct cell_tally *more);

enum cell_verdict {
    ID_MISSING,
    ID_INTEGER,
    ID_TEXT,
    ID_IN_NEW_TEXT_COLUMN, // which `found_text` now has
    ID_MAYBE_MISSING,      // such as NA among text
    ID_LOST_DIGITS,        // such as 1.23457E+11
};

// Sets `integer` for ID_INTEGER.
enum cell_verdict judge_cell(const struct cell_rules *rules, struct cell_tally *tally,
                             unsigned column, struct cell cell, struct integer_id *integer);

// What judge_cell says of text in a column that has the type of text: ID_TEXT, ID_MISSING or
// ID_MAYBE_MISSING.
enum cell_verdict judge_typed_text(const struct cell_rules *rules, unsigned column,
                                   struct span text);

// Whether `missing` lists an integer, such as -1.
bool lists_missing_number(const struct cell_rules *rules);

// A number, or NetworkX's "{'weight': 0.5}"; or else a missing value, which gives NaN.
bool parse_weight(const struct cell_rules *rules, struct cell_tally *tally, struct cell cell,
                  double *weight);

// For a column such as Gephi's Type.
enum direction_word direction_word(struct span text);
