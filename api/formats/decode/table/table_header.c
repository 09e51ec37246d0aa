#include "api/formats/decode/table/table_header.h"

#include <inttypes.h>

#include "api/formats/decode/table/column_names.h"

static bool starts_with_numbers(const struct table_row *row)
{
    return is_number(row_text(row, 0)) && is_number(row_text(row, 1));
}

bool column_is_numeric(const struct table_sample *sample, size_t first_row, size_t column)
{
    bool found = false;
    for (size_t i = first_row; i < sample->count; i++) {
        struct span text = row_text(&sample->rows[i], column);
        if (is_word(text))
            return false;
        found |= is_number(text);
    }
    return found;
}

bool column_counts_rows(const struct table_sample *sample, size_t first_row, size_t column)
{
    uint64_t previous = 0, value = 0;
    for (size_t i = first_row; i < sample->count; i++, previous = value)
        if (!parse_count(row_text(&sample->rows[i], column), &value) ||
            (i == first_row ? value > 1 : value != previous + 1))
            return false;
    return sample->count >= first_row + 2;
}

bool row_counts_columns(const struct table_row *row, size_t first)
{
    uint64_t value = 0;
    for (size_t i = first; i < row->count && i < MAX_COLUMNS; i++)
        if (!parse_count(row_text(row, i), &value) || value != i - first)
            return false;
    return row->count >= first + 2;
}

size_t find_column(const struct table_row *names, const char *wanted)
{
    struct span name = {wanted, strlen(wanted)};
    uint64_t position = 0;
    if (parse_count(name, &position))
        return position < MAX_COLUMNS ? position : MAX_COLUMNS;
    for (size_t i = 0; names && i < MAX_COLUMNS; i++)
        if (span_equals(row_text(names, i), name))
            return i;
    for (size_t i = 0; names && i < MAX_COLUMNS; i++)
        if (span_is(row_text(names, i), wanted))
            return i;
    return MAX_COLUMNS;
}

struct asked_columns asked_columns(const struct options *options)
{
    const char *weight = options->column_count == 3 ? options->columns[2] : options->weight_column;
    if (options->column_count == 0)
        return (struct asked_columns){options->source_columns, options->target_columns, weight};
    return (struct asked_columns){{options->columns, 1}, {options->columns + 1, 1}, weight};
}

// Whether every column that the options ask for is among `names`, or is asked for by its position.
static bool has_asked(const struct options *options, const struct table_row *names)
{
    struct asked_columns asked = asked_columns(options);
    struct names lists[] = {asked.sources, asked.targets, {&asked.weight, asked.weight != NULL}};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        for (size_t k = 0; k < lists[i].count; k++)
            if (find_column(names, lists[i].texts[k]) == MAX_COLUMNS)
                return false;
    return true;
}

static bool asks_by_name(const struct options *options)
{
    return !has_asked(options, NULL);
}

// It has the names that the options ask for, or else a source and a target.
static bool is_surely_header(const struct options *options, const struct table_row *row)
{
    unsigned roles = 0;
    for (size_t i = 0; i < row->count && i < MAX_COLUMNS; i++)
        roles |= column_role(row_text(row, i));
    return asks_by_name(options) ? has_asked(options, row)
                                 : (roles & COLUMN_SOURCE) && (roles & COLUMN_TARGET);
}

// The row among the first few that is surely the header, or else the sample's count.
static size_t find_sure_header(const struct options *options, const struct table_sample *sample)
{
    // Split at its spaces, a title such as "Links from A to B" would name the ends too.
    size_t widest =
        sample->table.delimiter == ' ' && !asks_by_name(options) ? sample->width : SIZE_MAX;
    for (size_t i = 0;
         i < sample->count && i < MOST_TITLE_ROWS && !starts_with_numbers(&sample->rows[i]); i++)
        if (sample->rows[i].count <= widest && is_surely_header(options, &sample->rows[i]))
            return i;
    return sample->count;
}

// R's write.table, and pandas with spaces, give the rows' names no field in the header.
static bool lacks_row_names(const struct table_sample *sample, size_t at)
{
    const struct table_row *row = &sample->rows[at];
    return at + 1 < sample->count && row->count > 1 && row->count + 1 == sample->width &&
           sample->width <= MAX_COLUMNS && row[1].used == sample->width &&
           strchr("\" ", row->start[0]) &&
           ((row->start[0] == '"' ? row[1].start[0] == '"' : row[1].start[0] != ' ') ||
            column_counts_rows(sample, at + 1, 0));
}

static bool is_title(const struct table_sample *sample, const struct table_row *row,
                     bool numeric_table)
{
    struct span first = row_text(row, 0), third = row_text(row, 2);
    if (is_number(first) && !is_word(row_text(row, 1)))
        return false;
    if (row->count < 2)
        return true;
    if (row->used == 1)
        return numeric_table || memchr(first.text, ' ', first.size);
    if (numeric_table)
        return row->count != sample->width;
    return row->count > sample->width && is_word(third) && third.text[0] != '{';
}

// With `lone_only`, just lines of one field, which can be neither an edge nor a header.
static size_t count_titles(const struct table_sample *sample, bool lone_only)
{
    size_t titles = 0, numeric = 0;
    for (size_t i = sample->count; i > 0 && starts_with_numbers(&sample->rows[i - 1]); i--)
        numeric++;
    for (; titles < sample->count && titles < MOST_TITLE_ROWS; titles++) {
        const struct table_row *row = &sample->rows[titles];
        bool numeric_table = numeric > 0 && titles + numeric + 3 >= sample->count;
        if ((lone_only && row->count > 1) || lacks_row_names(sample, titles) ||
            !is_title(sample, row, numeric_table))
            return titles;
    }
    return 0; // then they are not titles, and reading them says what is wrong
}

enum verdict { EDGE, LIKELY_EDGE, LIKELY_HEADER, HEADER };

static enum verdict judge_row(const struct table_sample *sample, size_t at, const size_t ends[2])
{
    const struct table_row *row = &sample->rows[at];
    struct span source = row_text(row, ends[0]), target = row_text(row, ends[1]);
    // pandas leaves the name of its index empty, and numbers the columns that have no name.
    struct span second = row_text(row, 1), third = row_text(row, 2);
    if (row_text(row, 0).size == 0 && column_is_numeric(sample, at + 1, 0) &&
        ((span_is(second, "0") && span_is(third, "1")) || (is_word(second) && is_word(third))))
        return HEADER;
    if (lacks_row_names(sample, at) && is_word(source))
        return HEADER;
    if (row_counts_columns(row, 0) && sample->table.delimiter == ',')
        return LIKELY_EDGE;
    if (!is_word(source) || !is_word(target))
        return EDGE;
    bool has_number = false;
    unsigned end_names = 0;
    for (size_t i = 0; i < row->count && i < MAX_COLUMNS; i++) {
        if (i != ends[0] && i != ends[1] && is_word(row->fields[i].text) &&
            column_is_numeric(sample, at + 1, i))
            return HEADER;
        has_number |= is_number(row->fields[i].text);
        end_names += (column_role(row->fields[i].text) & ANY_END) != 0;
    }
    if (has_number || span_starts_with(third, "{"))
        return EDGE;
    if (column_is_numeric(sample, at + 1, ends[0]) || column_is_numeric(sample, at + 1, ends[1]))
        return end_names > 1 ? HEADER : LIKELY_HEADER;
    for (size_t i = at + 1; i < sample->count; i++) // as in node1,node2 and then node2,node3
        if ((column_role(row_text(&sample->rows[i], ends[0])) |
             column_role(row_text(&sample->rows[i], ends[1]))) &
            ANY_END)
            return LIKELY_EDGE;
    return end_names > 1 ? LIKELY_HEADER : LIKELY_EDGE;
}

static bool guess_header(struct decoding *decoding, const struct table_sample *sample, size_t at)
{
    const struct options *options = decoding->options;
    const struct table_row *row = &sample->rows[at];
    struct asked_columns asked = asked_columns(options);
    size_t ends[2] = {0, 1};
    if (asks_by_name(options))
        return !starts_with_numbers(row);
    if (asked.sources.count > 0 && asked.targets.count > 0) {
        ends[0] = find_column(NULL, asked.sources.texts[0]);
        ends[1] = find_column(NULL, asked.targets.texts[0]);
    }
    enum verdict verdict = judge_row(sample, at, ends);
    if (verdict == LIKELY_EDGE || verdict == LIKELY_HEADER)
        warnings_add(decoding->warnings,
                     "The first row (\"%.*s\" and \"%.*s\", on line %" PRIu64 ") was read as %s. "
                     "Give header=true or header=false to settle it.",
                     SPAN_QUOTE(row_text(row, ends[0])), SPAN_QUOTE(row_text(row, ends[1])),
                     row->line,
                     verdict == LIKELY_EDGE ? "an edge, not a header" : "a header, not an edge");
    return verdict >= LIKELY_HEADER;
}

// SNAP and numpy.savetxt name the columns in a comment.
static bool read_commented_names(const struct options *options, const struct table_sample *sample,
                                 struct table_row *names)
{
    struct table table = table_of(sample->from_row[sample->count > 0].last_comment);
    table.delimiter = sample->table.delimiter;
    return table_read_row(&table, names) && names->count == sample->width &&
           (is_surely_header(options, names) || ((column_role(row_text(names, 0)) & ANY_END) &&
                                                 (column_role(row_text(names, 1)) & ANY_END)));
}

// The line under a header in Markdown and in a database's output, or a row of absent units.
static bool is_ruler(const struct table_row *row)
{
    for (size_t i = 0; i < row->count && i < MAX_COLUMNS; i++)
        for (size_t at = 0; at < row->fields[i].text.size; at++)
            if (!strchr("-=+:", row->fields[i].text.text[at]))
                return false;
    return true;
}

void find_header(struct decoding *decoding, const struct table_sample *sample,
                 struct table_header *header)
{
    const struct options *options = decoding->options;
    bool settled = option_given(options, OPTION_HEADER);
    bool keeps_rows =
        options->given & (COLUMN_OPTIONS | OPTION_BIT(OPTION_HEADER) | OPTION_BIT(OPTION_FORMAT));
    size_t at = count_titles(sample, keeps_rows);
    size_t sure = settled && !options->header ? sample->count : find_sure_header(options, sample);
    bool commented = read_commented_names(options, sample, &header->names);
    header->is_row = sure < sample->count && (sure <= at || !keeps_rows || asks_by_name(options));
    if (header->is_row)
        at = sure;
    else if (at < sample->count && commented) // header=true may well mean the comment
        header->is_row = options->header && !starts_with_numbers(&sample->rows[at]);
    else if (at < sample->count)
        header->is_row = settled ? options->header : guess_header(decoding, sample, at);
    bool is_unlike_header =
        sure > at && sure < sample->count && sample->rows[at].used != sample->rows[sure].used;
    if (keeps_rows && !(settled && !options->header) &&
        (is_unlike_header || count_titles(sample, false) > at))
        warnings_add(decoding->warnings,
                     "Line %" PRIu64 " could be a title, but with these options it was read as a "
                     "row of the table. Start it with # if it is a title.",
                     sample->rows[at].line);
    if (at > 0)
        warnings_add(decoding->warnings,
                     "The text before line %" PRIu64 " was skipped as a title. Start such lines "
                     "with # to mark them as comments.",
                     sample->rows[at].line);
    header->first_row = at + header->is_row;
    header->named = commented;
    if (!header->is_row)
        return;
    struct table_row *names = &header->names;
    *names = sample->rows[at];
    header->named = !starts_with_numbers(names) || is_word(row_text(names, names->count - 1));
    if (at + 1 < sample->count && is_ruler(&sample->rows[at + 1])) {
        header->first_row++;
        warnings_add(decoding->warnings, "Line %" PRIu64 " was skipped as a rule under the header.",
                     sample->rows[at + 1].line);
    }
    if (lacks_row_names(sample, at)) {
        memmove(names->fields + 1, names->fields, names->count++ * sizeof *names->fields);
        names->fields[0] = (struct table_field){{"", 0}, false};
        if (!column_is_numeric(sample, at + 1, 0))
            warnings_add(decoding->warnings, "The header is one field short, so column 0 was read "
                                             "as the rows' names. If it is not, give columns=0,1.");
    }
}
