// Values to bytes: the table of reply forms. Needs no device.
#pragma once

#include "api/core/common/ids.h"
#include "api/core/common/warnings.h"
#include "api/core/options/options.h"

struct body_part {
    const void *data;
    size_t size;
};

// A reply's body as a list of parts, so that large arrays are sent from where they lie.
// Start one as {.arena = ...}.
struct reply_body {
    struct arena *arena;
    struct body_part *parts;
    size_t count, capacity;
    uint64_t size; // of all the parts
};

// Appends a part without copying it: `data` must last as long as the arena.
bool body_add(struct reply_body *body, const void *data, size_t size);

// What every encoder is given. It reports to arena->failure, and allocates only from the arena.
struct encoding {
    struct arena *arena;
    const struct result *result;
    const struct options *options;
    struct warnings *warnings;
    const struct raster *raster;  // the input if it was an image, else NULL
    const struct vertex_ids *ids; // the input's ids if it was a graph, else NULL
    const char *file_name;        // for a first column of CSV; or NULL
    // The one array that the caller asked for, if the form holds only one; else NULL.
    const struct array *main;
};

// Its name in a form without nesting: a column of any table but `stats` has the table's in front,
// as in `contacts_a`. NULL if the arena has no room.
const char *flat_name(const struct encoding *encoding, const struct array *array);
// Whether there are ids other than 0 to n - 1 and a per-vertex array, so `vertices` is owed.
bool lists_vertices(const struct encoding *encoding);

// The id at a position, if ids are not strings. Read it as uint64 if ids->is_unsigned.
static inline int64_t integer_id(const struct vertex_ids *ids, uint32_t position)
{
    return ids->kind == IDS_RANGE ? (int64_t)((uint64_t)ids->first + position)
                                  : ids->integers[position];
}

// The ids that a list of vertices stands for, such as `path` or `first_vertex`, in its order.
bool select_ids(const struct encoding *encoding, const struct array *vertices,
                struct vertex_ids *selected);

typedef bool encoder(const struct encoding *encoding, struct reply_body *body);

// The members of a JSON object, each after a comma. The summary goes around them.
encoder encode_json_members;
struct printer;
// An array as nested lists, with null for NaN.
void print_json_numbers(struct printer *printer, const struct array *array);

encoder encode_csv;

// These write `main`: labels, distances, predecessors, path or levels. A graph's ids have no gaps.
encoder encode_npy;
encoder encode_raw;
encoder encode_tiff; // `main` is ARRAY_PER_ELEMENT

// Every array of the result by name, and `vertices` if lists_vertices(). `predecessors` stays as
// positions; any other array that holds_vertices is written as its select_ids().
encoder encode_npz;

// For images alone, of any rank. The result has `labels`; or `distances`, and `path` if there
// was a target.
encoder encode_png;

encoder encode_runs;

struct output_form {
    const char *media_type; // as Accept and Content-Type give it
    encoder *encode;
    bool binary;     // its lists of vertices come as 64-bit ids, unless the ids are strings
    bool one_array;  // holds `main` alone
    bool compressed; // so Accept-Encoding would gain nothing
};

extern const struct output_form output_forms[OUTPUT_COUNT];

enum coding { CODING_NONE, CODING_GZIP, CODING_ZSTD };

// Replaces the parts of a finished body with their compressed form where that pays, and otherwise
// leaves them and sets `*coding` to CODING_NONE. On false, body->arena->failure says why.
bool compress_body(struct reply_body *body, enum coding *coding);
