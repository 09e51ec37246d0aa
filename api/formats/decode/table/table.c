#include "api/formats/decode/table/table.h"

#include <inttypes.h>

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

static bool is_spreadsheet_error(const struct table *table, const char *at)
{
    static const char *const errors[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",
                                         "#NUM!", "#NAME?",  NULL};
    const char *stop = find_stop(at, table->end, table->delimiter);
    return span_is_any((struct span){at, (size_t)(stop - at)}, errors);
}

// Steps over the line at `at` if it is a comment.
static bool skip_comment(struct table *table, const char *at)
{
    bool slashes = at[0] == '/' && table->end - at > 1 && at[1] == '/';
    if ((at[0] != '#' && at[0] != '%' && !slashes) ||
        (table->is_grid && is_spreadsheet_error(table, at)))
        return false;
    const char *text = at + 1 + slashes, *stop = line_end(text, table->end);
    struct span comment = {text, (size_t)(stop - text)};
    if (comment.size > 0 && !is_blank(text[0]) &&
        (table->is_list || memchr(text, table->delimiter, comment.size))) {
        table->doubtful = table->doubtful ? table->doubtful : table->line;
        if (table->doubtful_is_row)
            return false;
    }
    table->last_comment = comment;
    end_line(table, stop);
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
    while (at < end && (*at != '"' || (end - at > 1 && at[1] == '"'))) {
        doubled |= *at == '"';
        lines += is_line_end(*at);
        at = is_line_end(*at) ? skip_line_end(at, end) : at + 1 + (*at == '"');
    }
    *field = (struct table_field){{quote + 1, (size_t)(at - quote - 1)}, doubled};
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
    return (struct table_field){{start, (size_t)(at - start)}, false};
}

struct table_field table_next_field(struct table *table)
{
    const char *start = skip_padding(table, table->at), *at = start;
    struct table_field field;
    table->column++;
    while (at < table->end && (is_digit(*at) || *at == '.'))
        at++;
    if (at > start && end_field(table, at))
        return (struct table_field){{start, (size_t)(at - start)}, false};
    if (start < table->end && *start == '"' && read_quoted(table, start, &field))
        return field;
    return read_other(table, start);
}

bool table_read_row(struct table *table, struct table_row *row)
{
    while (table_start_row(table)) {
        row->count = row->used = 0;
        row->line = table->line;
        row->start = table->at;
        while (table->in_row) {
            struct table_field field = table_next_field(table);
            if (row->count++ < MAX_COLUMNS)
                row->fields[row->count - 1] = field;
            row->used = field.text.size > 0 ? row->count : row->used;
        }
        if (row->used > 0)
            return !table->unended;
    }
    return false;
}

bool row_id(const struct table_row *row, size_t column, struct arena *arena,
            struct scratch *scratch, struct span *id)
{
    struct span text = *id = row_text(row, column);
    if (text.size == 0 || !row->fields[column].has_doubled_quotes)
        return true;
    if (!scratch_reserve(arena, scratch, text.size))
        return false;
    *id = (struct span){scratch->data, 0};
    for (size_t i = 0; i < text.size; i += 1U + (text.text[i] == '"'))
        scratch->data[id->size++] = text.text[i];
    return true;
}

bool table_check_end(const struct table *table, struct failure *failure)
{
    return !table->unended ||
           failure_set(failure, FAILURE_MALFORMED,
                       "The quote that opens on line %" PRIu64
                       " does not close at the end of a field. "
                       "To have a quote in an id, double it and put the whole id in quotes.",
                       table->unended);
}
