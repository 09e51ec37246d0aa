// Matrix Market: each stored entry is an edge from its row to its column.
#include <inttypes.h>

#include "api/decode/graph/graph_builder.h"
#include "api/decode/text/text_formats.h"

struct matrix {
    struct graph_builder builder;
    struct failure *failure;
    struct lines lines;
    bool dense, symmetric, skew, wants_weights;
    unsigned value_count; // on each line: 0 for a pattern, 2 for complex numbers
    uint64_t size, entries;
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
    uint64_t columns = 0;
    if (!next_content_line(&matrix->lines, "%#", &line))
        return failure_caused(matrix->failure, FAILURE_MALFORMED, CAUSE_LOST_LINE_ENDS,
                              "The Matrix Market file ends at line %" PRIu64 ", before its size.",
                              matrix->lines.number);
    if (!next_count(&line, &matrix->size) || !next_count(&line, &columns) ||
        (!matrix->dense && !next_count(&line, &matrix->entries)) || next_word(&line, &word))
        return failure_set(matrix->failure, FAILURE_MALFORMED,
                           "The Matrix Market size on line %" PRIu64 " must be the numbers of %s.",
                           matrix->lines.number,
                           matrix->dense ? "rows and columns" : "rows, columns and entries");
    if (columns != matrix->size)
        return failure_set(
            matrix->failure, FAILURE_IMPOSSIBLE,
            "The matrix is %" PRIu64 " by %" PRIu64 " (line %" PRIu64
            "), and only a square one is a graph. For a bipartite graph, give rows and "
            "columns separate ids.",
            matrix->size, columns, matrix->lines.number);
    return graph_builder_declare(&matrix->builder, 1, matrix->size);
}

// Takes the line of the entry numbered `done`.
static bool next_entry(struct matrix *matrix, uint64_t done, struct span *line)
{
    if (!next_content_line(&matrix->lines, "%#", line))
        return failure_set(matrix->failure, FAILURE_MALFORMED,
                           "The Matrix Market file declares %" PRIu64
                           " entries, but ends at line %" PRIu64 " after %" PRIu64
                           ". Was it cut short?",
                           matrix->entries, matrix->lines.number, done);
    matrix->builder.place = matrix->lines.number;
    return true;
}

static bool refuse_entry(const struct matrix *matrix)
{
    const char *values = matrix->value_count == 1 ? "a number" : "two numbers";
    return failure_set(matrix->failure, FAILURE_MALFORMED,
                       "The Matrix Market entry on line %" PRIu64
                       " must be %s%s%s, with spaces between.",
                       matrix->lines.number, matrix->dense ? "" : "a row and a column",
                       !matrix->dense && matrix->value_count > 0 ? " and then " : "",
                       matrix->value_count > 0 ? values : "");
}

// Values that nothing depends on need only be there.
static bool read_values(const struct matrix *matrix, struct span *line, double values[2])
{
    for (unsigned i = 0; i < matrix->value_count; i++) {
        struct span word;
        struct number number = {0};
        if (!next_word(line, &word) ||
            ((matrix->dense || matrix->wants_weights) && !parse_decimal(word, &number)))
            return refuse_entry(matrix);
        values[i] = number.real;
    }
    return true;
}

static bool add_entry(struct matrix *matrix, uint64_t row, uint64_t column, double weight)
{
    // A skew-symmetric entry also stands for its negative, across the diagonal.
    if (matrix->wants_weights &&
        !graph_builder_keeps(&matrix->builder, matrix->skew ? fabs(weight) : weight))
        return true;
    return graph_builder_add(&matrix->builder, (int64_t)row, (int64_t)column);
}

static bool read_sparse(struct matrix *matrix)
{
    uint64_t most = matrix->lines.rest.size / 4 + 1;
    if ((!matrix->wants_weights && !check_edge_count(matrix->builder.decoding, matrix->entries)) ||
        !graph_builder_reserve(&matrix->builder, matrix->entries < most ? matrix->entries : most))
        return false;
    for (uint64_t done = 0; done < matrix->entries; done++) {
        struct span line;
        uint64_t row = 0, column = 0;
        double values[2] = {0};
        if (!next_entry(matrix, done, &line))
            return false;
        if (!next_count(&line, &row) || !next_count(&line, &column))
            return refuse_entry(matrix);
        if (!read_values(matrix, &line, values) || !add_entry(matrix, row, column, values[0]))
            return false;
    }
    return true;
}

// Column by column; a symmetric matrix gives its lower triangle. Here a zero is no edge.
static bool read_dense(struct matrix *matrix)
{
    uint64_t size = matrix->size, done = 0;
    uint64_t triangle = size * (matrix->skew ? size - 1 : size + 1) / 2;
    matrix->entries = matrix->symmetric ? triangle : size * size;
    for (uint64_t column = 1; column <= size; column++) {
        for (uint64_t row = matrix->symmetric ? column + matrix->skew : 1; row <= size; row++) {
            struct span line, word;
            double values[2] = {0};
            if (!next_entry(matrix, done++, &line) || !read_values(matrix, &line, values))
                return false;
            if (next_word(&line, &word))
                return refuse_entry(matrix);
            if ((values[0] != 0 || values[1] != 0) && !add_entry(matrix, row, column, values[0]))
                return false;
        }
    }
    return true;
}

static bool read_matrix(struct decoding *decoding, struct span text, struct input *input)
{
    struct matrix matrix = {.failure = decoding->arena->failure, .lines = {.rest = text}};
    struct span line;
    if (!graph_builder_start(&matrix.builder, decoding, "line") || !read_banner(&matrix) ||
        !read_size(&matrix))
        return false;
    matrix.wants_weights = matrix.value_count == 1 && graph_builder_wants_weights(&matrix.builder);
    if (!(matrix.dense ? read_dense(&matrix) : read_sparse(&matrix)))
        return false;
    if (next_content_line(&matrix.lines, "%#", &line))
        return failure_set(matrix.failure, FAILURE_MALFORMED,
                           "The Matrix Market file declares %" PRIu64 " entries, but line %" PRIu64
                           " has one more. Correct the count.",
                           matrix.entries, matrix.lines.number);
    if (matrix.symmetric && decoding->options->directed)
        warnings_add(decoding->warnings,
                     "The matrix is symmetric, and stores each pair once. With directed=true, each "
                     "stored entry leads only from its row to its column.");
    return graph_builder_finish(&matrix.builder, !matrix.symmetric, input);
}

bool read_mtx(struct decoding *decoding, struct bytes body, struct input *input)
{
    return read_text(decoding, body, input, read_matrix);
}
