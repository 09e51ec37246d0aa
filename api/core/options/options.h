// The option table: every option of every route, declared once.
#pragma once

#include "pipelines/question/job.h"

enum option {
    // How the body is read.
    OPTION_FORMAT,
    OPTION_INPUT,
    OPTION_DTYPE,
    OPTION_SHAPE,
    OPTION_CHANNEL,
    OPTION_FRAME,
    OPTION_HEADER,
    OPTION_DELIMITER,
    OPTION_DECIMAL,
    OPTION_COLUMNS,
    OPTION_SOURCE_COLUMNS,
    OPTION_TARGET_COLUMNS,
    OPTION_WEIGHT_COLUMN,
    OPTION_ID_COLUMN,
    OPTION_LINK_BY,
    OPTION_MAX_SHARED,
    OPTION_MISSING,
    OPTION_IDS,
    OPTION_BIPARTITE,
    OPTION_NUM_VERTICES,
    OPTION_DIRECTED,
    OPTION_MIN_WEIGHT,
    // What is asked.
    OPTION_GRAPH,
    OPTION_VERSION,
    OPTION_ALGORITHM,
    OPTION_CONNECTIVITY,
    OPTION_MODE,
    OPTION_BACKGROUND,
    OPTION_THRESHOLD,
    OPTION_INVERT,
    OPTION_DELTA,
    OPTION_PERIODIC,
    OPTION_BATCH,
    OPTION_FILL_HOLES,
    OPTION_SPLIT,
    OPTION_CLEAR_BORDER,
    OPTION_MIN_SIZE,
    OPTION_MAX_SIZE,
    OPTION_MIN_PHYSICAL_SIZE,
    OPTION_MAX_PHYSICAL_SIZE,
    OPTION_LARGEST,
    OPTION_PER_VALUE,
    OPTION_VALUES,
    OPTION_SIEVE,
    OPTION_EXPAND,
    OPTION_MEASURE,
    OPTION_INTENSITY_CHANNEL,
    OPTION_SPACING,
    OPTION_CONNECTION,
    OPTION_LABEL_DTYPE,
    OPTION_SOURCE,
    OPTION_TARGET,
    OPTION_AVOID,
    OPTION_SKIP_MISSING,
    OPTION_MAX_DEPTH,
    OPTION_DIRECTION,
    OPTION_SEPARATELY,
    // How it is answered.
    OPTION_FIELDS,
    OPTION_OUTPUT,
    OPTION_OVERLAY,
    OPTION_ESCAPE,
    OPTION_PROFILE,
    OPTION_COUNT,
};

_Static_assert(OPTION_COUNT <= 64, "a set of options is one word");
#define OPTION_BIT(option) ((uint64_t)1 << (option))

enum input_kind { INPUT_ANY, INPUT_IMAGE, INPUT_GRAPH };

enum output {
    OUTPUT_JSON,
    OUTPUT_NPY,
    OUTPUT_RAW,
    OUTPUT_NPZ,
    OUTPUT_CSV,
    OUTPUT_TIFF,
    OUTPUT_PNG,
    OUTPUT_COLUMNS,
    OUTPUT_NIFTI,
    OUTPUT_RUNS,
    OUTPUT_COUNT,
};

// Vertex ids or pixel coordinates as they were written: only the input can say which they are.
struct places {
    const char **texts; // an id, or "y,x"
    size_t count;
    bool number_list; // from a flat JSON list of numbers: several ids, or one pixel
    bool nested;      // from a JSON list of lists: pixels
};

// Axes by their letters, or all that the input has.
struct axes {
    unsigned bits; // enum axis_bit
    bool all;
};

// Names, or positions from 0, as they were written.
struct names {
    const char *const *texts;
    size_t count;
};

struct reals {
    const double *values; // none is NaN
    size_t count;         // at least 1
};

struct numbers {
    const struct number *values;
    size_t count; // at least 1
};

enum { MAX_LISTED = 256 }; // in any of those three

enum mode { MODE_BINARY, MODE_VALUE, MODE_GIVEN };

// Parsed values. One means something only if its option was given; the rest are zero.
struct options {
    uint64_t given;      // OPTION_BIT of each
    uint64_t left_unset; // of each whose default was spelled out, as `auto` or `none`

    const char *format;
    enum input_kind input;
    enum dtype dtype;
    unsigned rank;
    uint64_t shape[MAX_RANK];
    uint32_t channel, frame;
    bool header;
    unsigned delimiter, decimal; // characters
    unsigned column_count;       // 2 or 3
    const char *columns[3];
    struct names source_columns, target_columns;
    const char *weight_column, *id_column;
    struct names link_by;
    uint64_t max_shared;
    struct names missing;
    bool string_ids, bipartite;
    uint64_t num_vertices;
    bool directed;
    struct reals min_weight;

    const char *graph, *version, *algorithm;
    uint32_t connectivity;
    enum mode mode;
    struct number background; // NaN for `none`
    struct number threshold;  // NaN for `otsu`
    struct number delta;
    bool invert;
    struct axes periodic;
    bool batch;
    uint64_t fill_holes; // the greatest size to fill: 0 for `false`, UINT64_MAX for `true`
    double split;        // the tolerance: 1 for `true`, and negative for `false`
    struct axes clear_border;
    uint64_t min_size, max_size, largest;
    struct number min_physical_size, max_physical_size;
    bool per_value;
    struct numbers values;
    bool sieve;
    struct number expand;
    unsigned measure; // enum measure
    uint32_t intensity_channel;
    struct reals spacing;
    bool strong;
    enum label_dtype label_dtype;
    struct places source, target, avoid;
    bool skip_missing;
    uint64_t max_depth;
    enum direction direction;
    bool separately;

    unsigned fields; // enum field
    enum output output;
    bool overlay, escape, profile;
};

static inline bool option_given(const struct options *options, enum option option)
{
    return options->given & OPTION_BIT(option);
}

// The name under which callers give it.
const char *option_name(enum option option);

// Sets an option from a query parameter, before any from the body. `value` is NULL when there was
// no '='.
// On false, arena->failure says why.
bool options_set_text(struct options *options, struct arena *arena, const char *name,
                      const char *value, size_t value_size);
