#include "api/core/options/option_table.h"

#define MEMBER(member)                                                                             \
    .offset = offsetof(struct options, member), .size = sizeof(((struct options *)0)->member)
#define CHOICES(...) .choices = ((const struct choice[]){__VA_ARGS__, {0}})
#define WORD(text, stored)                                                                         \
    {                                                                                              \
        .word = (text), .value = (stored)                                                          \
    }

enum {
    ON_QUERIES = ON_LABEL | ON_BFS,
    READING = ON_QUERIES | ON_PUT | ON_REMOVE | FOR_READERS,
    FOR_BOTH = FOR_IMAGES | FOR_GRAPHS,
};

// clang-format off
const struct option_row option_table[OPTION_COUNT] = {
    [OPTION_FORMAT] = {"format", VALUE_TEXT, READING | FOR_BOTH, MEMBER(format), .unset = "auto",
        .help = "The body's format. By default its own bytes decide."},
    [OPTION_INPUT] = {"input", VALUE_CHOICE, READING | FOR_BOTH, MEMBER(input),
        CHOICES(WORD("auto", INPUT_ANY), WORD("image", INPUT_IMAGE), WORD("graph", INPUT_GRAPH)),
        .unset = "auto",
        .help = "Whether an array or a table is an image or a list of edges."},
    [OPTION_DTYPE] = {"dtype", VALUE_DTYPE, READING | FOR_BOTH, MEMBER(dtype),
        .help = "The type of a raw body's little-endian values."},
    [OPTION_SHAPE] = {"shape", VALUE_SHAPE, READING | FOR_BOTH, MEMBER(shape),
        .help = "The size of a raw image: H,W or D,H,W, or N,D,H,W for a batch of volumes."},
    [OPTION_CHANNEL] = {"channel", VALUE_WHOLE, ON_QUERIES | FOR_READERS | FOR_IMAGES, MEMBER(channel),
        .help = "The channel of a TIFF or NIfTI file, or the plane of a colour picture, from 0."},
    [OPTION_FRAME] = {"frame", VALUE_WHOLE, ON_QUERIES | FOR_READERS | FOR_IMAGES, MEMBER(frame),
        .help = "The time point of a TIFF or NIfTI file, or one of an OME-TIFF's images, from 0."},
    [OPTION_HEADER] = {"header", VALUE_FLAG, READING | FOR_BOTH, MEMBER(header),
        .help = "Whether a table's first row names its columns. By default this is detected."},
    [OPTION_DELIMITER] = {"delimiter", VALUE_CHOICE, READING | FOR_BOTH, MEMBER(delimiter),
        CHOICES(WORD("auto", 0), WORD("comma", ','), WORD("tab", '\t'), WORD("semicolon", ';'),
                WORD("bar", '|'), WORD("space", ' ')),
        .unset = "auto",
        .help = "What separates the fields of a text table. By default this is detected."},
    [OPTION_DECIMAL] = {"decimal", VALUE_CHOICE, READING | FOR_BOTH, MEMBER(decimal),
        CHOICES(WORD("auto", 0), WORD("point", '.'), WORD("comma", ',')), .unset = "auto",
        .help = "The decimal mark of weights or pixels in text. The other mark groups thousands."},
    [OPTION_COLUMNS] = {"columns", VALUE_COLUMNS, READING | FOR_GRAPHS, MEMBER(columns),
        .help = "A table's source, target and optional weight: names, or positions from 0."},
    [OPTION_SOURCE_COLUMNS] = {"source_columns", VALUE_NAMES, READING | FOR_GRAPHS,
        MEMBER(source_columns),
        .help = "The columns that together are the key of an edge's source."},
    [OPTION_TARGET_COLUMNS] = {"target_columns", VALUE_NAMES, READING | FOR_GRAPHS,
        MEMBER(target_columns),
        .help = "The columns that together are the key of an edge's target."},
    [OPTION_WEIGHT_COLUMN] = {"weight_column", VALUE_TEXT, READING | FOR_GRAPHS,
        MEMBER(weight_column),
        .help = "The column of the edges' weights: a name, or a position from 0."},
    [OPTION_ID_COLUMN] = {"id_column", VALUE_TEXT, READING | FOR_GRAPHS, MEMBER(id_column),
        .help = "With `link_by`, the column of the records' ids. By default rows count from 0."},
    [OPTION_LINK_BY] = {"link_by", VALUE_NAMES, READING | FOR_GRAPHS, MEMBER(link_by),
        .help = "Makes each row a vertex, and joins rows that share a value in one of these "
                "columns. `a:b` is one link of two columns."},
    [OPTION_MAX_SHARED] = {"max_shared", VALUE_WHOLE, READING | FOR_GRAPHS, MEMBER(max_shared),
        .least = 1, .unset = "none",
        .help = "With `link_by`, ignores a value that more records than this hold."},
    [OPTION_MISSING] = {"missing", VALUE_NAMES, READING | FOR_GRAPHS, MEMBER(missing),
        .help = "The words that stand for a missing id, such as NA; or `none` if all are ids."},
    [OPTION_IDS] = {"ids", VALUE_CHOICE, READING | FOR_GRAPHS, MEMBER(string_ids),
        CHOICES(WORD("auto", false), WORD("string", true)), .unset = "auto",
        .help = "`string` keeps ids as text even when all of them look like integers."},
    [OPTION_BIPARTITE] = {"bipartite", VALUE_FLAG, READING | FOR_GRAPHS, MEMBER(bipartite),
        .help = "Keeps the ids of sources apart from those of targets."},
    [OPTION_NUM_VERTICES] = {"num_vertices", VALUE_WHOLE, READING | FOR_GRAPHS, MEMBER(num_vertices),
        .help = "Makes every id from 0 to this less one a vertex, with or without an edge."},
    [OPTION_DIRECTED] = {"directed", VALUE_FLAG, READING | FOR_GRAPHS, MEMBER(directed),
        .help = "Whether edges run one way. The default depends on the format."},
    [OPTION_MIN_WEIGHT] = {"min_weight", VALUE_REALS, (READING & ~ON_REMOVE) | FOR_GRAPHS,
        MEMBER(min_weight), .unset = "none",
        .help = "Drops the edges that weigh less than this, but no vertex. Several give a row of "
                "labels each."},

    [OPTION_GRAPH] = {"graph", VALUE_TEXT, ON_QUERIES | FOR_GRAPHS, MEMBER(graph),
        .help = "The name of a resident graph to use in place of a body."},
    [OPTION_VERSION] = {"version", VALUE_TEXT,
        ON_QUERIES | ON_EXPORT | ON_PUT | ON_REMOVE | FOR_GRAPHS, MEMBER(version),
        .help = "Refuses to answer from a resident graph that has never had this version. A write "
                "takes it only in the JSON of an exported graph."},
    [OPTION_ALGORITHM] = {"algorithm", VALUE_TEXT, ON_QUERIES | FOR_BOTH, MEMBER(algorithm),
        .unset = "auto",
        .help = "One of /algorithms. All give the same answer; the default is the tuned one."},
    [OPTION_CONNECTIVITY] = {"connectivity", VALUE_WHOLE, ON_QUERIES | FOR_IMAGES,
        MEMBER(connectivity),
        .help = "A pixel's neighbours: 4 (default) or 8; in a volume 6 (default), 18 or 26. It also "
                "says whether a uint8 array of shape (H, W, 3 or 4) is a colour picture or a volume."},
    [OPTION_MODE] = {"mode", VALUE_CHOICE, ON_LABEL | FOR_IMAGES, MEMBER(mode),
        CHOICES(WORD("binary", MODE_BINARY), WORD("value", MODE_VALUE), WORD("given", MODE_GIVEN)),
        .ability = CAN_VALUES,
        .help = "`binary` (default) joins all foreground that touches; `value`, only equal values; "
                "`given` takes each value as one object."},
    [OPTION_BACKGROUND] = {"background", VALUE_NUMBER, ON_QUERIES | FOR_IMAGES, MEMBER(background),
        .keyword = "none",
        .help = "The pixel value that is background (default 0), or `none`."},
    [OPTION_THRESHOLD] = {"threshold", VALUE_NUMBER, ON_QUERIES | FOR_IMAGES, MEMBER(threshold),
        .keyword = "otsu", .unset = "none",
        .help = "Makes the foreground the pixels above this value, or above `otsu`'s. For JPEG "
                "the default is otsu."},
    [OPTION_INVERT] = {"invert", VALUE_FLAG, ON_QUERIES | FOR_IMAGES, MEMBER(invert),
        .help = "Exchanges foreground and background. NaN and transparency stay background."},
    [OPTION_DELTA] = {"delta", VALUE_NUMBER, ON_LABEL | FOR_IMAGES, MEMBER(delta),
        .not_negative = true, .ability = CAN_DELTA,
        .help = "With mode=value, the largest difference between neighbours that still join."},
    [OPTION_PERIODIC] = {"periodic", VALUE_AXES, ON_LABEL | FOR_IMAGES, MEMBER(periodic),
        .ability = CAN_PERIODIC,
        .help = "The axes that wrap around: `true` for all, or letters such as `y,x`."},
    [OPTION_BATCH] = {"batch", VALUE_FLAG, ON_LABEL | FOR_IMAGES, MEMBER(batch),
        .ability = CAN_BATCH,
        .help = "Treats the first axis as a list of separate images or volumes."},
    [OPTION_FILL_HOLES] = {"fill_holes", VALUE_FLAG_OR_WHOLE, ON_LABEL | FOR_IMAGES,
        MEMBER(fill_holes),
        .help = "Fills background that does not reach the border: `true`, or up to this size."},
    [OPTION_SPLIT] = {"split", VALUE_FLAG_OR_REAL, ON_LABEL | FOR_IMAGES, MEMBER(split),
        .help = "Parts components at their necks: `true`, or a tolerance in pixels (default 1)."},
    [OPTION_CLEAR_BORDER] = {"clear_border", VALUE_AXES, ON_LABEL | FOR_IMAGES,
        MEMBER(clear_border),
        .help = "Drops the components that touch the border: `true`, or along axes such as `y,x`."},
    [OPTION_MIN_SIZE] = {"min_size", VALUE_WHOLE, ON_LABEL | FOR_BOTH, MEMBER(min_size),
        .unset = "none",
        .help = "Drops the components with fewer pixels or vertices than this."},
    [OPTION_MAX_SIZE] = {"max_size", VALUE_WHOLE, ON_LABEL | FOR_BOTH, MEMBER(max_size), .least = 1,
        .unset = "none",
        .help = "Drops the components with more pixels or vertices than this."},
    [OPTION_MIN_PHYSICAL_SIZE] = {"min_physical_size", VALUE_NUMBER, ON_LABEL | FOR_IMAGES,
        MEMBER(min_physical_size), .unset = "none", .not_negative = true,
        .help = "Drops the components whose area or volume, in the unit of `spacing`, is less."},
    [OPTION_MAX_PHYSICAL_SIZE] = {"max_physical_size", VALUE_NUMBER, ON_LABEL | FOR_IMAGES,
        MEMBER(max_physical_size), .unset = "none", .not_negative = true,
        .help = "Drops the components whose area or volume, in the unit of `spacing`, is more."},
    [OPTION_LARGEST] = {"largest", VALUE_WHOLE, ON_LABEL | FOR_BOTH, MEMBER(largest), .least = 1,
        .unset = "none",
        .help = "Keeps only this many components, the largest. Ties go to the earlier."},
    [OPTION_PER_VALUE] = {"per_value", VALUE_FLAG, ON_LABEL | FOR_IMAGES, MEMBER(per_value),
        .ability = CAN_VALUES,
        .help = "With mode=value, makes `largest` count within each value."},
    [OPTION_VALUES] = {"values", VALUE_NUMBERS, ON_LABEL | FOR_IMAGES, MEMBER(values),
        .ability = CAN_VALUES,
        .help = "The only classes that the filters and `fill_holes` act on."},
    [OPTION_SIEVE] = {"sieve", VALUE_FLAG, ON_LABEL | FOR_IMAGES, MEMBER(sieve),
        .help = "In `cleaned`, gives a dropped component the value of its largest neighbour."},
    [OPTION_EXPAND] = {"expand", VALUE_NUMBER, ON_LABEL | FOR_IMAGES, MEMBER(expand),
        .not_negative = true,
        .help = "Grows the remaining labels into the background by up to this distance."},
    [OPTION_MEASURE] = {"measure", VALUE_SET, ON_LABEL | FOR_BOTH, MEMBER(measure),
        CHOICES({"intensity", MEASURE_INTENSITY, ON_LABEL | FOR_IMAGES},
                {"shape", MEASURE_SHAPE, ON_LABEL | FOR_IMAGES},
                {"median", MEASURE_MEDIAN, ON_LABEL | FOR_IMAGES},
                {"weighted_centroid", MEASURE_WEIGHTED_CENTROID, ON_LABEL | FOR_IMAGES},
                {"edges", MEASURE_EDGES, ON_LABEL | FOR_GRAPHS}),
        .help = "The further groups of columns for `stats`."},
    [OPTION_INTENSITY_CHANNEL] = {"intensity_channel", VALUE_WHOLE, ON_LABEL | FOR_IMAGES,
        MEMBER(intensity_channel),
        .help = "The channel or colour plane whose intensities are measured, from 0."},
    [OPTION_SPACING] = {"spacing", VALUE_REALS, ON_LABEL | FOR_IMAGES, MEMBER(spacing),
        .help = "A pixel's size along each axis, as y,x or z,y,x. By default the file's."},
    [OPTION_CONNECTION] = {"connection", VALUE_CHOICE, ON_LABEL | FOR_GRAPHS, MEMBER(strong),
        CHOICES(WORD("weak", false), WORD("strong", true)),
        .help = "`weak` (default) ignores direction; `strong` needs a way there and back."},
    [OPTION_LABEL_DTYPE] = {"label_dtype", VALUE_CHOICE, ON_LABEL | FOR_BOTH, MEMBER(label_dtype),
        CHOICES(WORD("int32", LABELS_INT32), WORD("uint16", LABELS_UINT16),
                WORD("uint8", LABELS_UINT8), WORD("smallest", LABELS_SMALLEST)),
        .help = "The type of the label array. Graphs take only the default, int32."},
    [OPTION_SOURCE] = {"source", VALUE_PLACES, ON_BFS | FOR_BOTH, MEMBER(source),
        .help = "Where the search starts: an id, `y,x` or `z,y,x`. Repeat it for several."},
    [OPTION_TARGET] = {"target", VALUE_PLACES, ON_BFS | FOR_BOTH, MEMBER(target),
        .help = "An id or a pixel. The search ends with the level that finds it."},
    [OPTION_AVOID] = {"avoid", VALUE_PLACES, ON_BFS | FOR_BOTH, MEMBER(avoid),
        .help = "An id or a pixel that the search may not enter. Repeat it for several."},
    [OPTION_SKIP_MISSING] = {"skip_missing", VALUE_FLAG, ON_BFS | ON_REMOVE | FOR_GRAPHS,
        MEMBER(skip_missing),
        .help = "Passes over the sources, or the edges and vertices to remove, that are not in "
                "the graph."},
    [OPTION_MAX_DEPTH] = {"max_depth", VALUE_WHOLE, ON_BFS | FOR_BOTH, MEMBER(max_depth),
        .unset = "none",
        .help = "The greatest distance to search to."},
    [OPTION_DIRECTION] = {"direction", VALUE_CHOICE, ON_BFS | FOR_GRAPHS, MEMBER(direction),
        CHOICES(WORD("out", DIRECTION_OUT), WORD("in", DIRECTION_IN), WORD("both", DIRECTION_BOTH)),
        .help = "Follows directed edges forwards (`out`, the default), backwards, or both ways."},
    [OPTION_SEPARATELY] = {"separately", VALUE_FLAG, ON_BFS | FOR_BOTH, MEMBER(separately),
        .ability = CAN_SEPARATELY,
        .help = "Makes each source a search of its own, to the target at its place in the list."},

    [OPTION_FIELDS] = {"fields", VALUE_SET, ON_QUERIES | FOR_BOTH, MEMBER(fields),
        CHOICES({"labels", FIELD_LABELS, ON_LABEL | FOR_BOTH},
                {"stats", FIELD_STATS, ON_LABEL | FOR_BOTH},
                {"cleaned", FIELD_CLEANED, ON_LABEL | FOR_IMAGES},
                {"contacts", FIELD_CONTACTS, ON_LABEL | FOR_BOTH},
                {"edt", FIELD_EDT, ON_LABEL | FOR_IMAGES},
                {"overlaps", FIELD_OVERLAPS, ON_LABEL | FOR_IMAGES},
                {"degrees", FIELD_DEGREES, ON_LABEL | FOR_GRAPHS},
                {"bridges", FIELD_BRIDGES, ON_LABEL | FOR_GRAPHS},
                {"representatives", FIELD_REPRESENTATIVES, ON_LABEL | FOR_GRAPHS},
                {"visited", FIELD_VISITED, ON_BFS | FOR_BOTH},
                {"distances", FIELD_DISTANCES, ON_BFS | FOR_BOTH},
                {"predecessors", FIELD_PREDECESSORS, ON_BFS | FOR_BOTH},
                {"nearest", FIELD_NEAREST, ON_BFS | FOR_BOTH},
                {"edges", FIELD_EDGES, ON_BFS | FOR_GRAPHS},
                {"path", FIELD_PATH, ON_BFS | FOR_BOTH},
                {"levels", FIELD_LEVELS, ON_BFS | FOR_BOTH}),
        .help = "The arrays to return, or `none`. The default is labels, distances, or with a "
                "target the path."},
    [OPTION_OUTPUT] = {"output", VALUE_CHOICE, ON_QUERIES | ON_EXPORT | FOR_BOTH, MEMBER(output),
        CHOICES(WORD("json", OUTPUT_JSON), WORD("npy", OUTPUT_NPY), WORD("raw", OUTPUT_RAW),
                WORD("npz", OUTPUT_NPZ), WORD("csv", OUTPUT_CSV), WORD("tiff", OUTPUT_TIFF),
                WORD("png", OUTPUT_PNG),
                WORD("columns", OUTPUT_COLUMNS),
                WORD("nifti", OUTPUT_NIFTI),
                WORD("runs", OUTPUT_RUNS)),
        .help = "The form of the reply. By default the Accept header decides, or else it is JSON."},
    [OPTION_OVERLAY] = {"overlay", VALUE_FLAG, ON_LABEL | FOR_IMAGES, MEMBER(overlay),
        .help = "With output=png, draws the components' outlines over the input."},
    [OPTION_ESCAPE] = {"escape", VALUE_FLAG, ON_QUERIES | ON_EXPORT | FOR_BOTH, MEMBER(escape),
        .help = "In CSV, whether to guard ids that a spreadsheet would run (default true)."},
    [OPTION_PROFILE] = {"profile", VALUE_FLAG, ON_QUERIES | FOR_BOTH, MEMBER(profile),
        .help = "Adds `kernels`, with each kernel's dispatches and time on the device."},
};
// clang-format on

const char *option_name(enum option option)
{
    return option_table[option].name;
}

struct choice option_choice(enum option option, size_t index)
{
    const struct option_row *row = &option_table[option];
    if (row->type == VALUE_DTYPE && index < DTYPE_COUNT)
        return (struct choice)WORD(dtypes[index].name, (unsigned)index);
    return row->choices ? row->choices[index] : (struct choice){0};
}

const char *option_word(enum option option, unsigned value)
{
    struct choice choice = option_choice(option, 0);
    for (size_t i = 1; choice.word && choice.value != value; i++)
        choice = option_choice(option, i);
    return choice.word;
}

bool option_may_stand_alone(enum option option)
{
    enum value_type type = option_table[option].type;
    return type == VALUE_FLAG || type == VALUE_FLAG_OR_WHOLE || type == VALUE_FLAG_OR_REAL ||
           type == VALUE_AXES;
}
