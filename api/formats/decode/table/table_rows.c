#include "api/formats/decode/table/table_rows.h"

#include <inttypes.h>

#include "api/formats/decode/graph/pieces.h"
#include "api/formats/decode/table/json_rows.h"

// A piece notes the first line with each.
enum skipped { REPEATED_HEADER, TOTAL, SKIPPED_COUNT };
_Static_assert((int)SKIPPED_COUNT <= (int)MAX_PIECE_NOTES, "a piece has room for each");

// The same for every piece.
struct layout {
    const struct table_sample *sample;
    const struct table_header *header;
    const struct picked_columns *columns;
    struct table start;
    size_t width;
    // As far as the sample shows.
    bool numeric_ids, has_short_rows, third_is_weight;
    struct piece whole;
};

struct row_reader {
    const struct layout *layout;
    struct piece *piece;
    struct arena *arena;
    struct table table;
    struct table_row row;
    struct scratch scratches[MAX_CELLS];
};

// A third field that cannot be a third id.
static bool is_surely_weight(struct span text)
{
    return span_starts_with(text, "{") || (is_number(text) && !parse_count(text, &(uint64_t){0}));
}

static bool read_weight(struct row_reader *reader, double *weight)
{
    struct graph_builder *builder = reader->piece->builder;
    size_t column = reader->layout->columns->weight;
    struct cell cell = row_field(&reader->row, column).cell;
    return parse_weight(&builder->rules.cells, &builder->tally, cell, weight) ||
           graph_builder_forgoes_weights(builder) ||
           failure_set(reader->arena->failure, FAILURE_MALFORMED,
                       "The weight \"%.*s\" on %s %" PRIu64 ", in column %s, is not a "
                       "number. If another column has the weights, give weight_column=.",
                       SPAN_QUOTE(cell.text), builder->rules.place_unit, reader->row.line,
                       column_label(reader->layout->header, column).text);
}

static bool refuse_width(const struct row_reader *reader, bool columns_decide)
{
    const struct table_row *row = &reader->row;
    const size_t *cells = reader->layout->columns->cells;
    size_t count = row->used > reader->layout->width ? row->used : row->count;
    if (!columns_decide)
        return failure_set(reader->arena->failure, FAILURE_MALFORMED,
                           "The row on line %" PRIu64 " has %zu fields, not %zu. Put "
                           "quotes around a value that has the delimiter in it.",
                           row->line, count, reader->layout->width);
    return failure_set(reader->arena->failure, FAILURE_AMBIGUOUS,
                       "The row on line %" PRIu64
                       " has %zu fields, not %zu. A row is one edge: send "
                       "lists of neighbours as JSON's \"adjacency\", and put quotes around a value "
                       "that has the delimiter in it. If the other fields do not matter, give "
                       "columns=%zu,%zu.",
                       row->line, count, reader->layout->width, cells[0], cells[1]);
}

// For a row of another width than the table's. No field is dropped unless an option says so.
static bool check_width(const struct row_reader *reader)
{
    const struct layout *layout = reader->layout;
    const struct table_row *row = &reader->row;
    const struct graph_builder *builder = reader->piece->builder;
    const struct table *table = &reader->table;
    bool is_edge = builder->rules.rows == ROW_EDGE, named = layout->header->named;
    bool asked = is_edge && asked_columns(builder->decoding->options).sources.count > 0;
    if (row->count < layout->width && !layout->has_short_rows && table->at == table->end &&
        !is_line_end(table->end[-1]))
        return failure_set(reader->arena->failure, FAILURE_MALFORMED,
                           "The file ends early, in line %" PRIu64 ", after %zu of the row's %zu "
                           "fields. Was it cut short?",
                           row->line, row->count, layout->width);
    if (is_edge && row->count < 2)
        return failure_set(
            reader->arena->failure, FAILURE_MALFORMED,
            "The row on line %" PRIu64 " (\"%.*s\") has one field, and an edge needs two "
            "ids, separated as in the other rows. For another kind of file, give format=.",
            row->line, SPAN_QUOTE(row_text(row, 0)));
    if (row->count == 1 && row->used == 1) // such as a footer, under a table of several columns
        return failure_set(reader->arena->failure, FAILURE_MALFORMED,
                           "The row on line %" PRIu64 " (\"%.*s\") has one field, not %zu.",
                           row->line, SPAN_QUOTE(row_text(row, 0)), layout->width);
    // An id with the delimiter in it would otherwise be cut in two unnoticed.
    bool has_attributes = is_edge && span_starts_with(row_text(row, row->count - 1), "{");
    if (has_attributes && !named && !layout->numeric_ids && row->count > 3)
        return refuse_width(reader, false);
    if (row->used - has_attributes <= layout->width)
        return row->count > layout->width || named || asked || !is_edge ||
               (row->count == 2 && layout->third_is_weight) || refuse_width(reader, true);
    if (is_edge && !named && row->used == 3 && is_surely_weight(row_text(row, 2)))
        return true;
    bool is_harmless =
        is_edge && (!layout->header->is_row || (layout->numeric_ids && !builder->rules.weighs) ||
                    (row->count == layout->sample->width && table->delimiter != ' '));
    return (is_harmless && asked) || refuse_width(reader, is_harmless);
}

// Files joined end to end have their header again.
static bool repeats_header(const struct layout *layout, const struct table_row *row)
{
    const struct table_row *names = &layout->header->names;
    if (!layout->header->named || names->count < 2 || layout->start.json_keys)
        return false;
    for (size_t i = 1; i < names->count && i < MAX_COLUMNS; i++)
        if (!span_equals(row_text(row, i), row_text(names, i)))
            return false;
    struct span first = row_text(row, 0);
    if (span_starts_with(first, "\xEF\xBB\xBF"))
        first = (struct span){first.text + 3, first.size - 3};
    return span_equals(without_comment_mark(first), row_text(names, 0));
}

// A spreadsheet's closing row: "Total,,12.5", or "Total" under ids that are numbers.
static bool is_last_total(const struct row_reader *reader, const struct cell *cells)
{
    static const char *const words[] = {"total", "totals", "total:", "grand total", "sum", NULL};
    const struct table *table = &reader->table;
    const struct graph_rules *rules = &reader->piece->builder->rules;
    const char *at = table->at;
    if (table->json_keys || rules->rows == ROW_VERTEX || rules->parts != 1)
        return false;
    while (at < table->end && ((uint8_t)*at <= ' ' || *at == table->delimiter))
        at++;
    bool is_edge = rules->rows == ROW_EDGE;
    if (at < table->end || !span_is_any(cells[is_edge && cells[0].text.size == 0].text, words))
        return false;
    if (reader->layout->numeric_ids && !rules->cells.exact)
        return true;
    return is_edge && (cells[0].text.size == 0 || cells[1].text.size == 0) &&
           is_number(row_text(&reader->row, reader->row.used - 1));
}

// "#3,4" among numbers is as likely to be an edge that was put aside as one from the id "#3".
static bool check_not_put_aside(const struct row_reader *reader)
{
    const struct graph_rules *rules = &reader->piece->builder->rules;
    const size_t *cells = reader->layout->columns->cells;
    struct span first = row_text(&reader->row, 0);
    if (!(reader->table.marked.numeric_columns & 1) || rules->rows != ROW_EDGE ||
        rules->cells.exact || (cells[0] != 0 && cells[rules->parts] != 0) ||
        first.text != reader->row.start || is_number(first) ||
        !is_number(without_comment_mark(first)))
        return true;
    return failure_set(reader->arena->failure, FAILURE_AMBIGUOUS,
                       "Line %" PRIu64 " may be a comment, or an edge with the id \"%.*s\". Put a "
                       "space after the mark if it is a comment, or else give ids=string.",
                       reader->row.line, SPAN_QUOTE(first));
}

// A record with the key of neither end may be an edge under other keys, or a vertex.
static bool check_has_ends(const struct row_reader *reader)
{
    const struct graph_builder *builder = reader->piece->builder;
    const struct table_row *row = &reader->row;
    const size_t *cells = reader->layout->columns->cells;
    if (builder->rules.rows != ROW_EDGE || json_row_has_key(row, cells[0]) ||
        json_row_has_key(row, cells[1]) || row->start[1] == '}' ||
        asked_columns(builder->decoding->options).sources.count > 0)
        return true;
    const struct table_row *names = &reader->layout->header->names;
    return failure_set(
        reader->arena->failure, FAILURE_AMBIGUOUS,
        "Record %" PRIu64 " has neither of the keys that hold the other records' ends. "
        "If such records do not matter, give columns=%.*s,%.*s.",
        row->line, SPAN_QUOTE(row_text(names, cells[0])), SPAN_QUOTE(row_text(names, cells[1])));
}

static bool add_row(struct row_reader *reader)
{
    const struct layout *layout = reader->layout;
    const struct picked_columns *columns = layout->columns;
    struct graph_builder *builder = reader->piece->builder;
    const struct table_row *row = &reader->row;
    struct cell cells[MAX_CELLS];
    double weight = 0;
    for (unsigned c = 0, count = cells_in_row(&builder->rules); c == 0 || c < count; c++)
        if (!row_cell(&reader->table, row, columns->cells[c], &reader->scratches[c], &cells[c]))
            return false;
    bool is_repeat = repeats_header(layout, row);
    if (is_repeat || is_last_total(reader, cells)) {
        uint64_t *line = &reader->piece->lines[is_repeat ? REPEATED_HEADER : TOTAL];
        *line = *line ? *line : row->line;
        return true;
    }
    if ((row->count != layout->width && !check_width(reader)) ||
        (reader->table.json_keys ? !check_has_ends(reader)
                                 : !is_digit(*row->start) && !check_not_put_aside(reader)))
        return false;
    builder->place = row->line;
    if (columns->has_direction)
        builder->tally.directions |= direction_word(row_text(row, columns->direction));
    return (!builder->rules.weighs || !cells[0].text.size ||
            !cells[builder->rules.parts].text.size || read_weight(reader, &weight)) &&
           graph_builder_add_row(builder, cells, weight);
}

// Most rows of most large tables are two plain integers and perhaps more numbers, with one
// delimiter between each, and need none of the care that add_row takes.
static bool add_plain_rows(const struct layout *layout, struct table *table,
                           struct graph_builder *builder)
{
    const char *end = table->end;
    char delimiter = table->delimiter;
    while (table->at < table->limit && end - table->at >= 2 * INTEGER_LOOKAHEAD) {
        int64_t source = 0, target = 0;
        double weight = 0;
        const char *at = take_plain_integer(table->at, &source);
        at = at && *at == delimiter ? take_plain_integer(at + 1, &target) : NULL;
        for (size_t column = 2; at && column < layout->width; column++) {
            const char *start = at + 1, *stop = start;
            while (stop < end && (is_digit(*stop) || *stop == '.' || *stop == '-' || *stop == 'e'))
                stop++;
            struct cell cell = {{start, (size_t)(stop - start)}, CELL_UNTYPED};
            bool is_whole = *at == delimiter && stop > start && stop < end &&
                            (*stop == delimiter || is_line_end(*stop));
            at = is_whole && (!builder->rules.weighs || column != layout->columns->weight ||
                              parse_weight(&builder->rules.cells, &builder->tally, cell, &weight))
                     ? stop
                     : NULL;
        }
        if (!at || !is_line_end(*at))
            break;
        table->at = skip_line_end(at, end);
        builder->place = table->line++;
        if (!graph_builder_add(builder, source, target, weight))
            return false;
    }
    return true;
}

static bool may_have_plain_rows(const struct layout *layout, const struct graph_builder *builder)
{
    const struct picked_columns *columns = layout->columns;
    return graph_builder_takes_integers(builder) && columns->cells[0] == 0 &&
           columns->cells[1] == 1 && !columns->has_direction && !layout->start.json_keys &&
           (!builder->rules.weighs || (columns->weight > 1 && columns->weight < layout->width));
}

static bool read_piece(const void *context, struct piece *piece)
{
    const struct layout *layout = context;
    struct graph_builder *builder = piece->builder;
    struct row_reader reader = {layout, piece, builder->decoding->arena, .table = layout->start};
    struct table *table = &reader.table;
    table->at = layout->start.at + piece->at;
    table->limit = layout->start.at + piece->limit;
    table->line = piece->line;
    table->arena = reader.arena;
    graph_builder_expect(builder,
                         estimate_lines((struct span){table->at, piece->limit - piece->at}));
    bool may_be_plain = may_have_plain_rows(layout, builder), done = true;
    while (done && (done = !may_be_plain || add_plain_rows(layout, table, builder)) &&
           table_read_row(table, &reader.row))
        done = add_row(&reader);
    piece->at = (size_t)(table->at - layout->start.at);
    piece->line = table->line;
    return done && table_check_end(table, reader.arena->failure);
}

// A line inside quotes seldom starts several rows of the right width.
static size_t find_row(const void *context, size_t at)
{
    enum { MOST_LINES = 64, ROWS_TRIED = 4, BYTES_TRIED = 16 << 10 };
    const struct layout *layout = context;
    struct span text = {layout->start.at, (size_t)(layout->start.end - layout->start.at)};
    if (layout->start.json_keys)
        return find_json_row(text, at);
    size_t first = at = next_line_start(text, at);
    for (int lines = 0; lines < MOST_LINES && at - first < BYTES_TRIED; lines++) {
        struct table table = layout->start;
        struct table_row row;
        int rows = 0;
        table.at += at;
        table.limit = table.end = text.size - at > BYTES_TRIED ? table.at + BYTES_TRIED : table.end;
        while (rows < ROWS_TRIED && table_read_row(&table, &row) && row.count == layout->width)
            rows++;
        if (rows == ROWS_TRIED)
            return at;
        at = next_line_start(text, at);
    }
    return first;
}

static bool add_rows(struct graph_builder *builder, void *context)
{
    struct layout *layout = context;
    layout->whole = (struct piece){builder, .limit = (size_t)(layout->start.end - layout->start.at),
                                   .line = layout->start.line};
    return read_in_pieces(&(struct piece_reader){read_piece, find_row, SMALLEST_TEXT_PIECE, layout},
                          &layout->whole);
}

static void survey_rows(struct layout *layout, const struct graph_rules *rules)
{
    const struct table_sample *sample = layout->sample;
    size_t first = layout->header->first_row, inner = sample->count;
    // The table's last row may be a total, or cut short.
    inner -= inner > first + 1 && inner < SAMPLE_ROWS;
    layout->numeric_ids = rules->parts > 0;
    for (unsigned c = 0; c < cells_in_row(rules) - rules->value_count; c += rules->parts)
        layout->numeric_ids &= rows_are_numeric(sample, first, inner, layout->columns->cells[c]);
    for (size_t i = first; i < sample->count; i++) {
        layout->has_short_rows |= i + 1 < sample->count && sample->rows[i].count < layout->width;
        layout->third_is_weight |= is_surely_weight(row_text(&sample->rows[i], 2));
    }
}

// R, and pandas if it is asked to, put quotes around all text. Others do so only where they must.
static void survey_quotes(struct layout *layout)
{
    const struct table_sample *sample = layout->sample;
    bool has_needless_quotes = false, has_bare_word = false, has_bare_value = false;
    for (size_t i = layout->header->first_row; i < sample->count; i++) {
        for (size_t column = 0; column < sample->rows[i].count && column < MAX_COLUMNS; column++) {
            struct cell cell = sample->rows[i].fields[column].cell;
            size_t plain = 0;
            while (plain < cell.text.size && !strchr(",;|\t\"\r\n #", cell.text.text[plain]))
                plain++;
            bool is_bare = cell.kind == CELL_BARE && cell.text.size > 0;
            bool is_flag = span_is(cell.text, "true") || span_is(cell.text, "false");
            has_needless_quotes |= cell.kind == CELL_QUOTED && plain > 0 && plain == cell.text.size;
            has_bare_word |=
                is_bare && !is_flag && !is_digit(*cell.text.text) && is_word(cell.text);
            has_bare_value |= is_bare;
        }
    }
    layout->start.quotes_text = has_needless_quotes && !has_bare_word;
    layout->start.quotes_only_text = layout->start.quotes_text && has_bare_value;
}

// Whether a space follows each delimiter, as a matter of layout.
static bool is_spaced_out(const struct table_sample *sample, size_t first_row)
{
    for (size_t i = first_row; i < sample->count; i++) {
        const struct table_row *row = &sample->rows[i];
        for (size_t column = 1; column < row->used && column < MAX_COLUMNS; column++) {
            struct cell cell = row->fields[column].cell;
            if (cell.text.size > 0 && cell.text.text[-1 - (cell.kind == CELL_QUOTED)] != ' ')
                return false;
        }
    }
    return sample->width > 1;
}

bool add_table_rows(struct graph_builder *builder, const struct table_sample *sample,
                    const struct table_header *header, const struct picked_columns *columns)
{
    static const char *const notices[] = {[REPEATED_HEADER] =
                                              "Rows that repeat the header were skipped",
                                          [TOTAL] = "The last row was skipped as a total"};
    const struct options *options = builder->decoding->options;
    struct graph_rules *rules = &builder->rules;
    size_t width = header->is_row ? header->names.count : sample->width;
    size_t least = rules->rows == ROW_EDGE ? 2 : 1;
    struct layout layout = {sample, header, columns, sample->from_row[header->first_row],
                            .width = width > least ? width : least};
    struct table *start = &layout.start;
    survey_rows(&layout, rules);
    if (!start->json_keys) {
        survey_quotes(&layout);
        start->keeps_blanks = option_given(options, OPTION_IDS) && options->string_ids &&
                              start->delimiter != ' ' &&
                              !is_spaced_out(sample, header->first_row - header->is_row);
    }
    start->keeps_empty_rows = rules->rows == ROW_RECORD && rules->parts == 0;
    rules->place_unit = start->json_keys ? "record" : "line";
    rules->cells.delimiter = start->delimiter;
    rules->parses_weights = true;
    builder->decoding->options_used |= OPTION_BIT(OPTION_DECIMAL);
    if (!graph_builder_read(builder, add_rows, &layout))
        return false;
    for (enum skipped kind = 0; kind < SKIPPED_COUNT; kind++)
        if (layout.whole.lines[kind])
            warnings_add(builder->decoding->warnings, "%s: see line %" PRIu64 ".", notices[kind],
                         layout.whole.lines[kind]);
    return true;
}
