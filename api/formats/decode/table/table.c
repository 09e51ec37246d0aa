#include "api/formats/decode/table/table.h"

#include <inttypes.h>

#include "api/formats/decode/table/json_rows.h"

static const char *skip_padding(const struct table *table, const char *at)
{
    while (at < table->end && (*at == ' ' || (*at == '\t' && table->delimiter != '\t')))
        at++;
    return at;
}

static void end_line(struct table *table, const char *at)
{
    bool gives_up = gives_up_at(table->arena, table->line++);
    table->at = gives_up ? table->end : skip_line_end(at, table->end);
    table->in_row = false;
}

// "1 2 # why" has a comment, and "a #tag" an id.
static bool starts_remark(const struct table *table, const char *at)
{
    return *at == '#' && (table->column > 1 || table->end - at == 1 || (uint8_t)at[1] <= ' ');
}

// Steps over what follows a field, if that is a delimiter or the end of the row.
static inline bool end_field(struct table *table, const char *at)
{
    const char *next = skip_padding(table, at);
    if (next == table->end || is_line_end(*next))
        end_line(table, next);
    else if (*next == table->delimiter)
        table->at = next + 1;
    else if (next > at && starts_remark(table, next))
        end_line(table, line_end(next, table->end));
    else if (next > at && table->delimiter == ' ')
        table->at = next;
    else
        return false;
    return true;
}

// False if the quote is just the field's first character, as in `"Weird" Al`.
static bool read_quoted(struct table *table, const char *quote, struct table_field *field)
{
    const char *at = quote + 1, *end = table->end;
    uint64_t lines = 0;
    bool doubled = false;
    while ((at = find_stop(at, end, '"')) < end && (*at != '"' || (end - at > 1 && at[1] == '"'))) {
        doubled |= *at == '"';
        lines += is_line_end(*at);
        at = is_line_end(*at) ? skip_line_end(at, end) : at + 2;
    }
    *field = (struct table_field){{{quote + 1, (size_t)(at - quote - 1)}, CELL_QUOTED},
                                  .is_escaped = doubled};
    if (at < end && end_field(table, at + 1)) {
        table->line += lines;
        return true;
    }
    if (at < end && lines == 0)
        return false;
    table->unended = table->line;
    end_line(table, end);
    return true;
}

// The end of a tuple such as "(0, 1)", which NetworkX writes with no quotes; or else `start`.
static const char *skip_tuple(const char *start, const char *end)
{
    enum { LONGEST_TUPLE = 256 };
    int depth = 0;
    for (const char *at = start; at < end && at - start < LONGEST_TUPLE && !is_line_end(*at); at++)
        if ((depth += (*at == '(') - (*at == ')')) <= 0)
            return at;
    return start;
}

static struct table_field read_other(struct table *table, const char *start)
{
    const char *end = table->end, *at = skip_tuple(start, end);
    char delimiter = table->delimiter;
    if (delimiter != ' ')
        at = find_stop(at, end, delimiter);
    else if (at < end && *at == '{' && table->column > 2) // networkx.write_edgelist's attributes
        at = line_end(at, end);
    else
        while (at < end && !is_blank(*at) && !is_line_end(*at))
            at++;
    end_field(table, at);
    while (at > start && is_blank(at[-1]))
        at--;
    return (struct table_field){.cell = {{start, (size_t)(at - start)}, CELL_BARE}};
}

// The first `mark`, blank or control character, or else `end`.
static inline const char *find_stop_or_blank(const char *at, const char *end, char mark)
{
    for (text_block block; (size_t)(end - at) >= sizeof block; at += sizeof block) {
        memcpy(&block, at, sizeof block);
        size_t found = first_flag((text_block)((block == (uint8_t)mark) | (block <= ' ')));
        if (found < sizeof block)
            return at + found;
    }
    while (at < end && *at != mark && (uint8_t)*at > ' ')
        at++;
    return at;
}

struct table_field table_next_field(struct table *table)
{
    const char *start = skip_padding(table, table->at), *at = start;
    struct table_field field;
    table->column++;
    if (table->delimiter != ' ' && table->end - at > 1 && *at != '"' && *at != '(') {
        // Most fields have no blank in them, and so end at the delimiter whatever else they hold.
        at = find_stop_or_blank(at, table->end, table->delimiter);
        if (at == table->end || *at == table->delimiter || is_line_end(*at)) {
            end_field(table, at);
            return (struct table_field){.cell = {{start, (size_t)(at - start)}, CELL_BARE}};
        }
        at = start;
    }
    while (at < table->end && (is_digit(*at) || *at == '.'))
        at++;
    if (at > start && end_field(table, at))
        return (struct table_field){.cell = {{start, (size_t)(at - start)}, CELL_BARE}};
    if (start < table->end && *start == '"' && read_quoted(table, start, &field))
        return field;
    return read_other(table, start);
}

struct span without_comment_mark(struct span text)
{
    size_t size = text.size > 0 && (text.text[0] == '#' || text.text[0] == '%');
    if (text.size > 1 && text.text[0] == '/' && text.text[1] == '/')
        size = 2;
    return (struct span){text.text + size, text.size - size};
}

// For a line that starts with a comment mark, after which comes `rest`.
static bool is_marked_row(const struct table *table, const char *at, struct span rest)
{
    const struct marked_rows *marked = &table->marked;
    bool spaced = rest.size == 0 || is_blank(rest.text[0]), by_spaces = table->delimiter == ' ';
    if (table->is_list)
        return !spaced;
    struct table line = *table;
    line.end = rest.text + rest.size;
    line.column = 0;
    line.in_row = true;
    struct span first = table_next_field(&line).cell.text;
    if (is_spreadsheet_error(first))
        return true;
    // Under a header, words in columns of numbers mark a comment only if it starts like one too.
    bool heeds_types = !marked->under_header || spaced || by_spaces ||
                       (marked->numeric_columns & 1 && is_word(without_comment_mark(first)));
    struct span after_mark = without_comment_mark(first), word;
    bool is_put_aside =
        marked->numeric_columns & 1 && next_word(&after_mark, &word) && is_number(word);
    if (!marked->from || at < marked->from ||
        (spaced && (!marked->under_header || by_spaces || is_put_aside)))
        return false;
    while (line.in_row) {
        bool is_prose = spaced && line.at < line.end && *line.at == ' ';
        bool is_numeric =
            heeds_types && line.column < 64 && marked->numeric_columns >> line.column & 1;
        struct span text = table_next_field(&line).cell.text;
        if (is_prose || (is_numeric && is_word(text)) ||
            (by_spaces && !marked->width && line.column == 2 && (!text.size || *text.text != *at)))
            return false;
    }
    if (!marked->width)
        return line.column > 1;
    return line.column == marked->width || (line.unended && line.column < marked->width);
}

// Steps over the line at `at` if it is a comment.
static bool skip_comment(struct table *table, const char *at)
{
    struct span comment = without_comment_mark((struct span){at, (size_t)(table->end - at)});
    if (comment.text == at)
        return false;
    comment.size = (size_t)(line_end(comment.text, table->end) - comment.text);
    if (is_marked_row(table, at, comment))
        return false;
    table->last_comment = comment;
    end_line(table, comment.text + comment.size);
    return true;
}

bool table_start_row(struct table *table)
{
    while (table->at < table->limit) {
        const char *at = skip_padding(table, table->at);
        if (at == table->end || is_line_end(*at)) {
            end_line(table, at);
        } else if (!skip_comment(table, at)) {
            table->column = 0;
            table->in_row = true;
            return true;
        }
    }
    return false;
}

bool table_read_row(struct table *table, struct table_row *row)
{
    if (table->json_keys)
        return read_json_row(table, row);
    while (table_start_row(table)) {
        row->count = row->used = 0;
        row->line = table->line;
        row->start = table->at;
        while (table->in_row) {
            struct table_field field = table_next_field(table);
            if (row->count++ < MAX_COLUMNS)
                row->fields[row->count - 1] = field;
            row->used = field.cell.text.size > 0 ? row->count : row->used;
        }
        if (row->used > 0 || table->keeps_empty_rows)
            return !table->unended;
    }
    return false;
}

static bool is_padding(const struct table *table, char c)
{
    return is_blank(c) && c != table->delimiter;
}

static struct span with_blanks(const struct table *table, const struct table_row *row,
                               struct span text)
{
    const char *start = text.text, *stop = start + text.size;
    while (start > row->start && is_padding(table, start[-1]))
        start--;
    while (stop < table->end && is_padding(table, *stop))
        stop++;
    return (struct span){start, (size_t)(stop - start)};
}

bool rewrite_cell(const struct table *table, const struct table_row *row, size_t column,
                  struct scratch *scratch, struct cell *cell)
{
    struct table_field field = row_field(row, column);
    struct span text = field.cell.text;
    if (field.is_no_id)
        return failure_set(
            table->arena->failure, FAILURE_IMPOSSIBLE,
            "Record %" PRIu64 " has %.*s for \"%.*s\", where a number or a string should be.",
            row->line, SPAN_QUOTE(text), SPAN_QUOTE(row_text(table->json_keys, column)));
    if (table->json_keys)
        return !field.is_escaped || unescape_json_field(table, scratch, &cell->text);
    if (table->keeps_blanks && field.cell.kind == CELL_BARE && text.size > 0)
        cell->text = with_blanks(table, row, text);
    if (!field.is_escaped)
        return true;
    if (!scratch_reserve(table->arena, scratch, text.size))
        return false;
    cell->text = (struct span){scratch->data, 0};
    for (size_t i = 0; i < text.size; i += 1U + (text.text[i] == '"'))
        scratch->data[cell->text.size++] = text.text[i];
    return true;
}

bool table_check_end(const struct table *table, struct failure *failure)
{
    if (!table->unended)
        return failure->kind == FAILURE_NONE;
    return failure_set(failure, FAILURE_MALFORMED,
                       "The quote that opens on line %" PRIu64
                       " does not close at the end of a field. Was the file cut short? "
                       "To have a quote in an id, double it and put the whole id in quotes.",
                       table->unended);
}
