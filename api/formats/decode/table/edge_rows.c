#include "api/formats/decode/table/edge_rows.h"

#include <inttypes.h>

#include "api/formats/decode/graph/pieces.h"

// A piece notes the first line with each.
enum oddity { RAGGED, REPEATED_HEADER, TOTAL, DOUBTFUL_COMMA, DOUBTFUL_POINT, DOUBTFUL_COMMENT };
enum { DECIMAL_COMMAS }; // among its counts
_Static_assert((int)DOUBTFUL_COMMENT < (int)MAX_PIECE_NOTES, "a piece has room for each");

// The same for every piece.
struct edge_table {
    const struct table_sample *sample;
    const struct table_header *header;
    const struct edge_columns *columns;
    struct table start;
    size_t width;
    bool numeric_ids; // as far as the sample shows
    struct piece whole;
};

struct row_reader {
    const struct edge_table *edges;
    struct piece *piece;
    struct arena *arena;
    struct table table;
    struct table_row row;
    struct scratch sources[MAX_KEY_PARTS], targets[MAX_KEY_PARTS];
};

static void note(const struct row_reader *reader, enum oddity oddity)
{
    if (!reader->piece->lines[oddity])
        reader->piece->lines[oddity] = reader->row.line;
}

// Such as "1,234" or "1.234", for a `mark` of ',' or '.'.
static bool could_be_thousands(struct span text, char mark)
{
    uint64_t unused = 0;
    return text.size > 4 && text.size < 8 && text.text[text.size - 4] == mark &&
           text.text[0] != '0' && parse_count((struct span){text.text, text.size - 4}, &unused);
}

static bool read_weight(struct row_reader *reader, double *weight)
{
    const struct edge_table *edges = reader->edges;
    struct span text = row_text(&reader->row, edges->columns->weight);
    if (!parse_weight(text, weight) && !graph_builder_forgoes_weights(reader->piece->builder))
        return failure_set(reader->arena->failure, FAILURE_MALFORMED,
                           "The weight \"%.*s\" on line %" PRIu64 ", in column %s, is not a "
                           "number. If another column has the weights, give weight_column=.",
                           SPAN_QUOTE(text), reader->row.line,
                           column_label(edges->header, edges->columns->weight).text);
    reader->piece->counts[DECIMAL_COMMAS] +=
        memchr(text.text, ',', text.size) && !memchr(text.text, '.', text.size);
    if (reader->table.delimiter != ';' && could_be_thousands(text, ','))
        note(reader, DOUBTFUL_COMMA);
    if (could_be_thousands(text, '.'))
        note(reader, DOUBTFUL_POINT);
    return true;
}

static bool check_width(const struct row_reader *reader)
{
    const struct edge_table *edges = reader->edges;
    const struct table_row *row = &reader->row;
    if (row->count < 2)
        return failure_set(
            reader->arena->failure, FAILURE_MALFORMED,
            "The row on line %" PRIu64 " (\"%.*s\") has one field, and an edge needs two "
            "ids, separated as in the other rows. For another kind of file, give format=.",
            row->line, SPAN_QUOTE(row->fields[0].text));
    // An id with the delimiter in it would otherwise be cut in two unnoticed.
    bool has_attributes = span_starts_with(row_text(row, row->count - 1), "{");
    bool too_wide = row->used - has_attributes > edges->width && edges->header->is_row &&
                    (row->count != edges->sample->width || reader->table.delimiter == ' ');
    if (!edges->numeric_ids &&
        (too_wide || (has_attributes && !edges->header->named && row->count > 3)))
        return failure_set(reader->arena->failure, FAILURE_MALFORMED,
                           "The row on line %" PRIu64 " has %zu fields, not %zu. Put "
                           "quotes around a value that has the delimiter in it.",
                           row->line, row->used, edges->width);
    if (row->used > edges->width || row->count < edges->width)
        note(reader, RAGGED);
    return true;
}

// Files joined end to end have their header again.
static bool repeats_header(const struct edge_table *edges, struct span source, struct span target)
{
    const struct table_row *names = &edges->header->names;
    if (source.size > 3 && memcmp(source.text, "\xEF\xBB\xBF", 3) == 0)
        source = (struct span){source.text + 3, source.size - 3};
    return edges->header->is_row && source.size > 0 && target.size > 0 && !is_digit(*source.text) &&
           span_equals(source, row_text(names, edges->columns->sources[0])) &&
           span_equals(target, row_text(names, edges->columns->targets[0]));
}

// A spreadsheet's closing row, such as "Total,,12.5".
static bool is_last_total(const struct table *table, struct span source, struct span target)
{
    static const char *const words[] = {"total", "totals", "total:", "grand total", "sum", NULL};
    if ((source.size > 0 && target.size > 0) || !span_is_any(source.size ? source : target, words))
        return false;
    const char *at = table->at;
    while (at < table->end && ((uint8_t)*at <= ' ' || *at == table->delimiter))
        at++;
    return at == table->end;
}

static bool add_row(struct row_reader *reader)
{
    const struct edge_table *edges = reader->edges;
    struct graph_builder *builder = reader->piece->builder;
    const struct table_row *row = &reader->row;
    const struct edge_columns *columns = edges->columns;
    struct span source[MAX_KEY_PARTS], target[MAX_KEY_PARTS];
    double weight = 0;
    if (row->count != edges->width && !check_width(reader))
        return false;
    for (unsigned k = 0; k == 0 || k < builder->rules.parts; k++)
        if (!row_id(row, columns->sources[k], reader->arena, &reader->sources[k], &source[k]) ||
            !row_id(row, columns->targets[k], reader->arena, &reader->targets[k], &target[k]))
            return false;
    bool is_repeat = repeats_header(edges, source[0], target[0]);
    if (is_repeat || is_last_total(&reader->table, source[0], target[0])) {
        note(reader, is_repeat ? REPEATED_HEADER : TOTAL);
        return true;
    }
    builder->place = reader->row.line;
    return (!builder->rules.weighs || !source[0].size || !target[0].size ||
            read_weight(reader, &weight)) &&
           graph_builder_add_text(builder, source, target, weight);
}

// Most rows of most large tables are two plain integers and perhaps more numbers, with one
// delimiter between each, and need none of the care that add_row takes.
static bool add_plain_rows(const struct edge_table *edges, struct table *table,
                           struct graph_builder *builder)
{
    const char *end = table->end;
    char delimiter = table->delimiter;
    while (table->at < table->limit && end - table->at >= 2 * INTEGER_LOOKAHEAD) {
        int64_t source = 0, target = 0;
        struct number weight = {0};
        const char *at = take_plain_integer(table->at, &source);
        at = at && *at == delimiter ? take_plain_integer(at + 1, &target) : NULL;
        for (size_t column = 2; at && column < edges->width; column++) {
            const char *start = at + 1, *stop = start;
            while (stop < end && (is_digit(*stop) || *stop == '.' || *stop == '-' || *stop == 'e'))
                stop++;
            struct span text = {start, (size_t)(stop - start)};
            bool is_read = !builder->rules.weighs || column != edges->columns->weight ||
                           (parse_decimal(text, &weight) && !could_be_thousands(text, '.'));
            at = *at == delimiter && stop > start && stop < end && is_read ? stop : NULL;
        }
        if (!at || !is_line_end(*at))
            break;
        table->at = skip_line_end(at, end);
        builder->place = table->line++;
        if (!graph_builder_add(builder, source, target, weight.real))
            return false;
    }
    return true;
}

static bool read_piece(const void *context, struct piece *piece)
{
    const struct edge_table *edges = context;
    struct graph_builder *builder = piece->builder;
    struct row_reader reader = {edges, piece, builder->decoding->arena, .table = edges->start};
    struct table *table = &reader.table;
    table->at = edges->start.at + piece->at;
    table->limit = edges->start.at + piece->limit;
    table->line = piece->line;
    graph_builder_expect(builder,
                         estimate_lines((struct span){table->at, piece->limit - piece->at}));
    bool may_be_plain = edges->columns->sources[0] == 0 && edges->columns->targets[0] == 1 &&
                        (!builder->rules.weighs ||
                         (edges->columns->weight > 1 && edges->columns->weight < edges->width)) &&
                        graph_builder_takes_integers(builder);
    bool done = true;
    while (done && (done = !may_be_plain || add_plain_rows(edges, table, builder)) &&
           table_read_row(table, &reader.row))
        done = add_row(&reader);
    reader.row.line = table->doubtful;
    note(&reader, DOUBTFUL_COMMENT);
    piece->at = (size_t)(table->at - edges->start.at);
    piece->line = table->line;
    return done && table_check_end(table, reader.arena->failure);
}

// A line inside quotes seldom starts several rows of the right width.
static size_t find_row(const void *context, size_t at)
{
    enum { MOST_LINES = 64, ROWS_TRIED = 4, BYTES_TRIED = 16 << 10 };
    const struct edge_table *edges = context;
    struct span text = {edges->start.at, (size_t)(edges->start.end - edges->start.at)};
    size_t first = at = next_line_start(text, at);
    for (int lines = 0; lines < MOST_LINES && at - first < BYTES_TRIED; lines++) {
        struct table table = edges->start;
        struct table_row row;
        int rows = 0;
        table.at += at;
        table.limit = table.end = text.size - at > BYTES_TRIED ? table.at + BYTES_TRIED : table.end;
        while (rows < ROWS_TRIED && table_read_row(&table, &row) && row.count == edges->width)
            rows++;
        if (rows == ROWS_TRIED)
            return at;
        at = next_line_start(text, at);
    }
    return first;
}

static bool add_rows(struct graph_builder *builder, void *context)
{
    struct edge_table *edges = context;
    edges->whole = (struct piece){builder, .limit = (size_t)(edges->start.end - edges->start.at),
                                  .line = edges->start.line};
    return read_in_pieces(&(struct piece_reader){read_piece, find_row, SMALLEST_TEXT_PIECE, edges},
                          &edges->whole);
}

static void warn_of_oddities(struct edge_table *edges, const struct graph_builder *builder)
{
    static const char *const warnings[] = {
        [RAGGED] = "Rows differ in their number of fields, and only the chosen ones were read",
        [REPEATED_HEADER] = "Rows that repeat the header were skipped",
        [TOTAL] = "The last row was skipped as a total",
        [DOUBTFUL_COMMA] = "A weight's comma was read as a decimal mark, not one for thousands",
        [DOUBTFUL_POINT] = "A weight's point was read as a decimal mark, not one for thousands",
        [DOUBTFUL_COMMENT] = ("Lines that start with a comment mark were read as comments. Put "
                              "quotes around an id that starts so"),
    };
    uint64_t *lines = edges->whole.lines;
    if (!edges->whole.counts[DECIMAL_COMMAS])
        lines[DOUBTFUL_POINT] = 0;
    if (!builder->rules.text_parts && edges->sample->count > edges->header->first_row)
        lines[DOUBTFUL_COMMENT] = 0;
    for (enum oddity oddity = 0; oddity <= DOUBTFUL_COMMENT; oddity++)
        if (lines[oddity])
            warnings_add(builder->decoding->warnings, "%s: see line %" PRIu64 ".",
                         oddity == DOUBTFUL_COMMENT && edges->start.doubtful_is_row
                             ? "Lines that start with a comment mark were read as edges. Put a "
                               "space after the mark of a comment"
                             : warnings[oddity],
                         lines[oddity]);
}

bool add_edge_rows(struct graph_builder *builder, const struct table_sample *sample,
                   const struct table_header *header, const struct edge_columns *columns)
{
    size_t width = header->is_row ? header->names.count : sample->width;
    struct edge_table edges = {sample, header, columns, .width = width > 2 ? width : 2};
    edges.start = sample->from_row[header->first_row];
    edges.numeric_ids = column_is_numeric(sample, header->first_row, columns->sources[0]) &&
                        column_is_numeric(sample, header->first_row, columns->targets[0]);
    edges.start.doubtful_is_row =
        header->is_row && sample->table.delimiter != ' ' && !edges.numeric_ids;
    if (!graph_builder_read(builder, add_rows, &edges))
        return false;
    warn_of_oddities(&edges, builder);
    return true;
}
