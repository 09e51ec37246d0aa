// Matrix Market: each stored entry is an edge from its row to its column.
#include <inttypes.h>

#include "api/formats/decode/graph/pieces.h"
#include "api/formats/decode/graph/repeats.h"
#include "api/formats/decode/text/text_formats.h"

struct matrix {
    struct graph_builder builder;
    struct failure *failure;
    struct lines lines;
    const char *end; // of the text
    bool dense, symmetric, skew;
    unsigned value_count; // on each line: 0 for a pattern, 2 for complex numbers
    uint64_t rows, columns, entries;
    bool mirrors; // an entry across the diagonal is another edge
};

static bool read_banner(struct matrix *matrix)
{
    static const char *const banners[] = {"%%MatrixMarket", "%MatrixMarket", NULL};
    static const char *const layouts[] = {"coordinate", "array", NULL};
    static const char *const fields[] = {"real",    "double",           "integer", "complex",
                                         "pattern", "unsigned-integer", NULL};
    static const char *const symmetries[] = {"general", "symmetric", "skew-symmetric", "hermitian",
                                             NULL};
    struct span line = {"", 0}, words[5];
    next_content_line(&matrix->lines, "", &line);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        next_word(&line, &words[i]);
    matrix->dense = span_is(words[2], "array");
    matrix->value_count = span_is(words[3], "pattern") ? 0 : 1U + span_is(words[3], "complex");
    matrix->symmetric = !span_is(words[4], "general");
    matrix->skew = span_is(words[4], "skew-symmetric");
    if (span_is_any(words[0], banners) && span_is(words[1], "matrix") &&
        span_is_any(words[2], layouts) && span_is_any(words[3], fields) &&
        span_is_any(words[4], symmetries) && (!matrix->dense || matrix->value_count > 0))
        return true;
    return failure_set(
        matrix->failure, FAILURE_MALFORMED,
        "The first line must be a Matrix Market banner such as \"%%%%MatrixMarket matrix "
        "coordinate real general\": coordinate or array; real, integer, complex or "
        "pattern; general, symmetric, skew-symmetric or hermitian.");
}

static bool read_size(struct matrix *matrix)
{
    struct span line, word;
    if (!next_content_line(&matrix->lines, "%#", &line))
        return failure_caused(matrix->failure, FAILURE_MALFORMED, CAUSE_LOST_LINE_ENDS,
                              "The Matrix Market file ends at line %" PRIu64 ", before its size.",
                              matrix->lines.number);
    if (!next_count(&line, &matrix->rows) || !next_count(&line, &matrix->columns) ||
        (!matrix->dense && !next_count(&line, &matrix->entries)) || next_word(&line, &word))
        return failure_set(matrix->failure, FAILURE_MALFORMED,
                           "The Matrix Market size on line %" PRIu64 " must be the numbers of %s.",
                           matrix->lines.number,
                           matrix->dense ? "rows and columns" : "rows, columns and entries");
    if (matrix->symmetric && matrix->rows != matrix->columns)
        return failure_set(matrix->failure, FAILURE_MALFORMED,
                           "The banner says that the matrix is symmetric, but the size on line "
                           "%" PRIu64 " is not square.",
                           matrix->lines.number);
    return graph_builder_declare_matrix(&matrix->builder, 1, matrix->rows, matrix->columns);
}

static bool refuse_entry(const struct matrix *matrix, const struct graph_builder *builder,
                         struct span line)
{
    if (line.text && line.text + line.size == matrix->end)
        return failure_set(builder->decoding->arena->failure, FAILURE_MALFORMED,
                           "The Matrix Market file ends early, within the entry on line %" PRIu64
                           ". Was it cut short?",
                           builder->place);
    const char *values = matrix->value_count == 1 ? "a number" : "two numbers";
    return failure_set(builder->decoding->arena->failure, FAILURE_MALFORMED,
                       "The Matrix Market entry on line %" PRIu64
                       " must be %s%s%s, with spaces between.",
                       builder->place, matrix->dense ? "" : "a row and a column",
                       !matrix->dense && matrix->value_count > 0 ? " and then " : "",
                       matrix->value_count > 0 ? values : "");
}

// Values that nothing depends on need only be there.
static bool read_values(const struct matrix *matrix, struct graph_builder *builder,
                        struct span *line, double values[2])
{
    for (unsigned i = 0; i < matrix->value_count; i++) {
        struct span word;
        struct number number = {0};
        if (!next_word(line, &word) ||
            ((matrix->dense || builder->rules.weighs) && !parse_decimal(word, &number) &&
             (matrix->dense || !graph_builder_forgoes_weights(builder))))
            return refuse_entry(matrix, builder, *line);
        values[i] = number.real;
    }
    return true;
}

static bool add_entry(const struct matrix *matrix, struct graph_builder *builder, uint64_t row,
                      uint64_t column, double weight)
{
    return graph_builder_add(builder, (int64_t)row, (int64_t)column, weight) &&
           (!matrix->mirrors || row == column ||
            graph_builder_add(builder, (int64_t)column, (int64_t)row,
                              matrix->skew ? -weight : weight));
}

static bool add_line(const void *context, struct piece *piece, struct span line)
{
    const struct matrix *matrix = context;
    uint64_t row = 0, column = 0;
    double values[2] = {0};
    piece->counts[0]++;
    if (!next_count(&line, &row) || !next_count(&line, &column))
        return refuse_entry(matrix, piece->builder, line);
    return read_values(matrix, piece->builder, &line, values) &&
           add_entry(matrix, piece->builder, row, column, values[0]);
}

// `lines` is at the first entry.
static bool check_entry_count(const struct matrix *matrix, struct lines lines, uint64_t found)
{
    struct span line;
    if (found < matrix->entries)
        return failure_set(matrix->failure, FAILURE_MALFORMED,
                           "The Matrix Market file declares %" PRIu64
                           " entries, but ends at line %" PRIu64 " after %" PRIu64
                           ". Was it cut short?",
                           matrix->entries, matrix->lines.number, found);
    if (found == matrix->entries)
        return true;
    for (uint64_t i = 0; i <= matrix->entries; i++)
        next_content_line(&lines, "%#", &line);
    return failure_set(matrix->failure, FAILURE_MALFORMED,
                       "The Matrix Market file declares %" PRIu64 " entries, but line %" PRIu64
                       " has one more. Correct the count.",
                       matrix->entries, lines.number);
}

static bool read_sparse(struct matrix *matrix, uint64_t *found)
{
    struct piece whole = {.builder = &matrix->builder};
    bool done =
        check_edge_count(matrix->builder.decoding, matrix->entries) &&
        read_lines_in_pieces(&(struct line_reader){add_line, "%#", matrix}, &matrix->lines, &whole);
    *found = whole.counts[0];
    return done;
}

// Column by column; a symmetric matrix gives its lower triangle. Here a zero is no edge.
static bool read_dense(struct matrix *matrix, uint64_t *found)
{
    struct graph_builder *builder = &matrix->builder;
    uint64_t rows = matrix->rows, row = 1U + matrix->skew, column = 1;
    uint64_t triangle = rows * (matrix->skew ? rows - 1 : rows + 1) / 2;
    matrix->entries = matrix->symmetric ? triangle : rows * matrix->columns;
    for (struct span line, word; next_content_line(&matrix->lines, "%#", &line);) {
        double values[2] = {0};
        builder->place = matrix->lines.number;
        if (++*found > matrix->entries)
            break;
        if (!read_values(matrix, builder, &line, values) ||
            (next_word(&line, &word) && !refuse_entry(matrix, builder, (struct span){0})) ||
            ((values[0] != 0 || values[1] != 0) &&
             !add_entry(matrix, builder, row, column, values[0])))
            return false;
        if (row++ < rows)
            continue;
        if (!arena_check_wanted(builder->decoding->arena))
            return false;
        column++;
        row = matrix->symmetric ? column + matrix->skew : 1;
    }
    return true;
}

static bool read_matrix(struct decoding *decoding, struct span text, struct input *input)
{
    struct matrix matrix = {.failure = decoding->arena->failure,
                            .lines = {.rest = text, .arena = decoding->arena},
                            .end = text.text + text.size};
    struct graph_builder *builder = &matrix.builder;
    if (!graph_builder_start(builder, decoding, "line") || !read_banner(&matrix) ||
        !read_size(&matrix))
        return false;
    builder->rules.is_matrix = true;
    if (matrix.value_count == 1)
        graph_builder_wants_weights(builder);
    struct lines entries = matrix.lines;
    uint64_t found = 0;
    matrix.mirrors = matrix.symmetric && (builder->rules.bipartite || decoding->options->directed);
    bool one_triangle = matrix.symmetric && !matrix.mirrors;
    enum symmetry symmetry = matrix.skew ? MATRIX_SKEW : MATRIX_SYMMETRIC;
    if (!(matrix.dense ? read_dense(&matrix, &found) : read_sparse(&matrix, &found)) ||
        !check_entry_count(&matrix, entries, found) ||
        !sum_repeated_entries(builder, one_triangle ? symmetry : MATRIX_GENERAL))
        return false;
    return graph_builder_finish(builder, !matrix.symmetric && !builder->rules.bipartite, input);
}

bool read_mtx(struct decoding *decoding, struct bytes body, struct input *input)
{
    return read_text(decoding, body, input, read_matrix);
}
