// An edge table: SNAP, CSV or TSV, one edge a row. With input=image, a grid of numbers.
#include <ctype.h>
#include <inttypes.h>

#include "api/decode/graph/graph_builder.h"
#include "api/decode/table/table_columns.h"
#include "api/decode/table/table_grid.h"
#include "api/decode/text/text_formats.h"

enum { LONGEST_LONE_COMMENT = 100 };

struct edge_table {
    struct decoding *decoding;
    const struct table_sample *sample;
    struct table_header header;
    struct edge_columns columns;
    struct table start, table;
    struct table_row row;
    bool wants_weights;
    bool numeric_ids; // as far as the sample shows
    struct scratch source_text, target_text;

    // The first line with each oddity, or 0.
    uint64_t ragged, repeated_header, total, doubtful_comma, doubtful_point;
    bool has_decimal_commas;
};

static bool unquote(struct edge_table *edges, size_t column, struct scratch *scratch,
                    struct span *id)
{
    *id = row_text(&edges->row, column);
    if (id->size == 0 || !edges->row.fields[column].has_doubled_quotes)
        return true;
    if (!scratch_reserve(edges->decoding->arena, scratch, id->size))
        return false;
    size_t size = 0;
    for (size_t i = 0; i < id->size; i += 1U + (id->text[i] == '"'))
        scratch->data[size++] = id->text[i];
    *id = (struct span){scratch->data, size};
    return true;
}

// The weight in "{'weight': 0.5}", as networkx.write_edgelist writes it. Empty if it has none.
static struct span weight_attribute(struct span attributes)
{
    static const char key[] = "'weight': ";
    const char *start = memmem(attributes.text, attributes.size, key, sizeof key - 1);
    const char *end = attributes.text + attributes.size;
    if (!start)
        return (struct span){"", 0};
    start += sizeof key - 1;
    const char *stop = start;
    for (; stop < end && !strchr(",})", *stop); stop++)
        if (*stop == '(') // np.float64(0.5)
            start = stop + 1;
    return (struct span){start, (size_t)(stop - start)};
}

// Such as "1,234" or "1.234", for a `mark` of ',' or '.'.
static bool could_be_thousands(struct span text, char mark)
{
    uint64_t unused = 0;
    return text.size > 4 && text.size < 8 && text.text[text.size - 4] == mark &&
           text.text[0] != '0' && parse_count((struct span){text.text, text.size - 4}, &unused);
}

static void note_line(const struct edge_table *edges, uint64_t *first)
{
    *first = *first ? *first : edges->row.line;
}

static bool read_weight(struct edge_table *edges, double *weight)
{
    struct span text = row_text(&edges->row, edges->columns.weight);
    char buffer[DECIMAL_SIZE];
    struct number number;
    if (text.size > 0 && text.text[0] == '{')
        text = weight_attribute(text);
    struct span plain = without_decimal_comma(text, buffer);
    if (parse_decimal(plain, &number))
        *weight = number.real;
    else if (is_missing_value(text))
        *weight = NAN;
    else
        return failure_set(edges->decoding->arena->failure, FAILURE_MALFORMED,
                           "The weight \"%.*s\" on line %" PRIu64
                           " is not a number. If another column "
                           "has the weights, give columns=SOURCE,TARGET,WEIGHT.",
                           SPAN_QUOTE(text), edges->row.line);
    edges->has_decimal_commas |= plain.text == buffer && plain.size == text.size;
    if (edges->table.delimiter != ';' && could_be_thousands(text, ','))
        note_line(edges, &edges->doubtful_comma);
    if (could_be_thousands(text, '.'))
        note_line(edges, &edges->doubtful_point);
    return true;
}

static bool check_width(struct edge_table *edges)
{
    const struct table_row *row = &edges->row;
    const struct table_header *header = &edges->header;
    struct failure *failure = edges->decoding->arena->failure;
    if (row->count < 2)
        return failure_set(
            failure, FAILURE_MALFORMED,
            "The row on line %" PRIu64 " (\"%.*s\") has one field, and an edge needs two "
            "ids, separated as in the other rows. For another kind of file, give format=.",
            row->line, SPAN_QUOTE(row->fields[0].text));
    // An id with the delimiter in it would otherwise be cut in two unnoticed.
    if (header->is_row && !edges->numeric_ids && row->used > header->names.count &&
        !span_starts_with(row_text(row, header->names.count), "{") &&
        (row->count != edges->sample->width || edges->table.delimiter == ' '))
        return failure_set(failure, FAILURE_MALFORMED,
                           "The row on line %" PRIu64
                           " has %zu fields, but the header has %zu. Put "
                           "quotes around a value that has the delimiter in it.",
                           row->line, row->used, header->names.count);
    size_t width = header->is_row ? header->names.count : edges->sample->width;
    if (row->used > width || row->count < width)
        note_line(edges, &edges->ragged);
    return true;
}

// Files joined end to end have their header again.
static bool repeats_header(const struct edge_table *edges, struct span source, struct span target)
{
    const struct table_row *names = &edges->header.names;
    if (source.size > 3 && memcmp(source.text, "\xEF\xBB\xBF", 3) == 0)
        source = (struct span){source.text + 3, source.size - 3};
    return span_equals(source, row_text(names, edges->columns.source)) &&
           span_equals(target, row_text(names, edges->columns.target));
}

// A spreadsheet's closing row, such as "Total,,12.5".
static bool is_last_total(const struct edge_table *edges, struct span id)
{
    static const char *const words[] = {"total", "totals", "total:", "grand total", "sum", NULL};
    if (!span_is_any(id, words))
        return false;
    const char *at = edges->table.at;
    while (at < edges->table.end && ((uint8_t)*at <= ' ' || *at == edges->table.delimiter))
        at++;
    return at == edges->table.end;
}

static bool add_row(struct edge_table *edges, struct graph_builder *builder, size_t width)
{
    struct span source, target;
    double weight = 0;
    if ((edges->row.count != width && !check_width(edges)) ||
        !unquote(edges, edges->columns.source, &edges->source_text, &source) ||
        !unquote(edges, edges->columns.target, &edges->target_text, &target))
        return false;
    bool keep = source.size > 0 && target.size > 0;
    if (edges->header.is_row && keep && !is_digit(source.text[0]) &&
        repeats_header(edges, source, target)) {
        note_line(edges, &edges->repeated_header);
        return true;
    }
    if (!keep && is_last_total(edges, source.size > 0 ? source : target)) {
        note_line(edges, &edges->total);
        return true;
    }
    if (keep && edges->wants_weights) {
        if (!read_weight(edges, &weight))
            return false;
        keep = graph_builder_keeps(builder, weight);
    }
    builder->place = edges->row.line;
    return graph_builder_add_text(builder, source, target, keep);
}

// The start of the next line, if this one is two plain integers and `extra` more numbers with one
// `separator` between each. Otherwise NULL.
static inline const char *take_plain_row(const char *at, const char *end, char separator,
                                         size_t extra, int64_t ends[2])
{
    if (end - at < 2 * INTEGER_LOOKAHEAD)
        return NULL;
    at = take_plain_integer(at, &ends[0]);
    if (!at || *at != separator)
        return NULL;
    at = take_plain_integer(at + 1, &ends[1]);
    for (; at && extra > 0; extra--) {
        if (end - at < 2 || *at != separator)
            return NULL;
        const char *start = ++at;
        while (at < end - 1 && (is_digit(*at) || *at == '.' || *at == '-' || *at == 'e'))
            at++;
        at = at > start ? at : NULL;
    }
    return at && is_line_end(*at) ? skip_line_end(at, end) : NULL;
}

// Most rows of most large tables are plain, and need none of the care that add_row takes.
static bool add_plain_rows(struct table *table, struct graph_builder *builder, size_t width)
{
    const char *at = table->at, *end = table->end;
    char separator = table->delimiter;
    int64_t ends[2];
    builder->place = table->line;
    for (const char *next; (next = take_plain_row(at, end, separator, width - 2, ends));
         at = next) {
        if (!graph_builder_add(builder, ends[0], ends[1]))
            return false;
        builder->place++;
    }
    table->at = at;
    table->line = builder->place;
    return true;
}

static bool add_rows(struct graph_builder *builder, void *context)
{
    struct edge_table *edges = context;
    size_t width = edges->header.is_row ? edges->header.names.count : edges->sample->width;
    width = width > 2 ? width : 2;
    bool may_be_plain = edges->columns.source == 0 && edges->columns.target == 1 &&
                        !edges->wants_weights && graph_builder_takes_integers(builder);
    edges->table = edges->start;
    for (;;) {
        if (may_be_plain && !add_plain_rows(&edges->table, builder, width))
            return false;
        if (!table_read_row(&edges->table, &edges->row))
            return table_check_end(&edges->table, edges->decoding->arena->failure);
        if (!add_row(edges, builder, width))
            return false;
    }
}

static bool says_directed(struct span comments)
{
    for (size_t i = 0; i < comments.size; i++) {
        struct span rest = {comments.text + i, comments.size - i};
        if ((i == 0 || !isalpha((unsigned char)rest.text[-1])) &&
            (span_starts_with(rest, "directed") || span_starts_with(rest, "asym ")))
            return true;
    }
    return false;
}

// Rows of numbers that are all 0 or 1, or 0 or 255.
static bool looks_like_mask(const struct table_sample *sample, size_t first_row)
{
    if (sample->count < first_row + 2)
        return false;
    for (size_t i = first_row; i < sample->count; i++) {
        const struct table_row *row = &sample->rows[i];
        for (size_t column = 0; column < sample->width && column < MAX_COLUMNS; column++) {
            struct span text = row_text(row, column);
            struct number number;
            if (!span_is(text, "true") && !span_is(text, "false") &&
                (!parse_decimal(text, &number) ||
                 (number.real != 0 && number.real != 1 && number.real != UINT8_MAX)))
                return false;
        }
    }
    return true;
}

static bool check_is_edge_table(const struct edge_table *edges, struct span text)
{
    struct decoding *decoding = edges->decoding;
    const struct table_sample *sample = edges->sample;
    const struct options *options = decoding->options;
    if (options->input == INPUT_GRAPH || options->column_count > 0)
        return true;
    // A header's own row may be the column numbers that pandas writes.
    if (!option_given(options, OPTION_FORMAT) && (!edges->header.named || sample->width > 4) &&
        looks_like_mask(sample, sample->width > 4 ? 1 : edges->header.first_row)) {
        if (sample->width > 2)
            return failure_set(
                decoding->arena->failure, FAILURE_AMBIGUOUS,
                "The table holds only values such as 0 and 1, so it may be a grid of "
                "pixels or a list of edges. Give input=image or input=graph.");
        warnings_add(decoding->warnings, "The table of 0s and 1s was read as edges. Give "
                                         "input=image if it is pixels, or else input=graph.");
    }
    if (line_end(text.text, text.text + text.size) < text.text + text.size)
        return true;
    bool no_edges = sample->count == edges->header.first_row;
    if (sample->width > 3 || (no_edges && text.size > LONGEST_LONE_COMMENT))
        return failure_caused(decoding->arena->failure, FAILURE_AMBIGUOUS, CAUSE_LOST_LINE_ENDS,
                              "The body is one long line. If it is meant so, give columns=0,1.");
    if (text.size > 0 && (no_edges || sample->width == 3))
        warnings_add_caused(decoding->warnings, CAUSE_LOST_LINE_ENDS,
                            "The body is one line, read as %s.",
                            no_edges ? "no edges" : "one edge and its weight");
    return true;
}

// Many hand-made lists start with the numbers of vertices and edges.
static void warn_of_counts(const struct edge_table *edges, const struct input *input)
{
    const struct table_row *first = &edges->sample->rows[edges->header.first_row];
    const struct vertex_ids *ids = &input->ids;
    uint64_t vertices = 0, count = 0;
    if (input->graph.edge_count < 3 || edges->header.is_row || ids->kind == IDS_STRING ||
        option_given(edges->decoding->options, OPTION_HEADER) ||
        edges->header.first_row == edges->sample->count ||
        !parse_count(row_text(first, 0), &vertices) || !parse_count(row_text(first, 1), &count))
        return;
    if (count + 1 == input->graph.edge_count && ids->count <= vertices + 2)
        warnings_add(edges->decoding->warnings,
                     "Line %" PRIu64 " was read as an edge, though it could be the numbers of "
                     "vertices and edges. Give header=true to skip it, or header=false.",
                     first->line);
}

static void warn_of_oddities(const struct edge_table *edges, const struct input *input)
{
    struct warnings *warnings = edges->decoding->warnings;
    if (edges->ragged)
        warnings_add(warnings,
                     "Rows differ in their number of fields, first on line %" PRIu64
                     ". Each was read as one edge, and the rest of it was not used.",
                     edges->ragged);
    if (edges->repeated_header)
        warnings_add(warnings,
                     "Rows that repeat the header were skipped, first on line %" PRIu64 ".",
                     edges->repeated_header);
    if (edges->total)
        warnings_add(warnings, "The last row, on line %" PRIu64 ", was skipped as a total.",
                     edges->total);
    if (edges->doubtful_comma || (edges->doubtful_point && edges->has_decimal_commas))
        warnings_add(warnings,
                     "The weight on line %" PRIu64
                     " was read as having three decimals, though its mark could be for thousands. "
                     "Save weights with no thousands marks.",
                     edges->doubtful_comma ? edges->doubtful_comma : edges->doubtful_point);
    if (edges->table.doubtful && (input->ids.kind == IDS_STRING || input->ids.count == 0))
        warnings_add(warnings,
                     "Line %" PRIu64 " starts with a comment mark, and such lines were read as %s. "
                     "Put a space after the mark of a comment, and quotes around an id.",
                     edges->table.doubtful, edges->table.doubtful_is_row ? "edges" : "comments");
    warn_of_counts(edges, input);
}

static bool read_edge_table(struct edge_table *edges, struct span text, struct input *input)
{
    struct decoding *decoding = edges->decoding;
    const struct table_sample *sample = edges->sample;
    struct graph_builder builder;
    decoding->options_used |= OPTION_BIT(OPTION_HEADER) | OPTION_BIT(OPTION_COLUMNS);
    find_header(decoding, sample, &edges->header);
    if (!check_is_edge_table(edges, text) || !graph_builder_start(&builder, decoding, "line"))
        return false;
    edges->wants_weights = graph_builder_wants_weights(&builder);
    if (!pick_columns(decoding, sample, &edges->header, edges->wants_weights, &edges->columns))
        return false;
    edges->start = table_from_row(sample, edges->header.first_row);
    edges->numeric_ids =
        column_is_numeric(sample, edges->header.first_row, edges->columns.source) &&
        column_is_numeric(sample, edges->header.first_row, edges->columns.target);
    edges->start.doubtful_is_row =
        edges->header.is_row && sample->table.delimiter != ' ' && !edges->numeric_ids;

    size_t lines = estimate_lines(text), most = text.size / 4 + 1;
    if (!graph_builder_reserve(&builder, lines < most ? lines : most) ||
        !graph_builder_read(&builder, add_rows, edges) ||
        !graph_builder_finish(&builder, false, input))
        return false;
    warn_of_oddities(edges, input);
    size_t preamble = sample->count > 0 ? (size_t)(sample->rows[0].start - text.text) : text.size;
    input->comment_says_directed = says_directed((struct span){text.text, preamble});
    return true;
}

static bool read_table(struct decoding *decoding, struct span text, struct input *input)
{
    struct table_sample *sample = sample_table(decoding, text);
    if (!sample)
        return false;
    struct edge_table edges = {.decoding = decoding, .sample = sample};
    bool read = decoding->options->input == INPUT_IMAGE ? read_grid(decoding, sample, input)
                                                        : read_edge_table(&edges, text, input);
    arena_free(decoding->arena, sample);
    return read;
}

bool read_edges(struct decoding *decoding, struct bytes body, struct input *input)
{
    return read_text(decoding, body, input, read_table);
}
