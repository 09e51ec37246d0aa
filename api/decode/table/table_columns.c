#include "api/decode/table/table_columns.h"

#include <stdio.h>

#include "api/decode/table/column_names.h"

enum { NO_COLUMN = MAX_COLUMNS };

struct picker {
    struct decoding *decoding;
    const struct table_sample *sample;
    const struct table_header *header;
    size_t width;
    enum column_role roles[MAX_COLUMNS];
    bool available[MAX_COLUMNS]; // not picked yet, and has a name or a value
};

static void survey(struct picker *picker)
{
    const struct table_sample *sample = picker->sample;
    const struct table_header *header = picker->header;
    for (size_t i = header->first_row; i < sample->count; i++)
        if (sample->rows[i].count > picker->width)
            picker->width = sample->rows[i].count;
    if (header->named && header->names.count > picker->width)
        picker->width = header->names.count;
    if (picker->width > MAX_COLUMNS)
        picker->width = MAX_COLUMNS;
    for (size_t column = 0; column < picker->width; column++) {
        for (size_t i = header->first_row; i < sample->count; i++)
            picker->available[column] |= row_text(&sample->rows[i], column).size > 0;
        if (header->named) {
            picker->roles[column] = column_role(row_text(&header->names, column));
            picker->available[column] |= row_text(&header->names, column).size > 0;
        }
    }
}

// Counts the available columns whose role is in `roles`, a set of bits, and gives the first.
static size_t count_available(const struct picker *picker, unsigned roles, size_t *first)
{
    size_t count = 0;
    *first = NO_COLUMN;
    for (size_t column = picker->width; column-- > 0;) {
        if (picker->available[column] && (roles >> picker->roles[column] & 1)) {
            *first = column;
            count++;
        }
    }
    return count;
}

static size_t take_first(struct picker *picker, unsigned roles)
{
    size_t column = NO_COLUMN;
    if (count_available(picker, roles, &column) > 0)
        picker->available[column] = false;
    return column;
}

struct label {
    char text[64];
};

static struct label label_of(const struct picker *picker, size_t column)
{
    struct label label;
    if (picker->header->named && row_text(&picker->header->names, column).size > 0)
        snprintf(label.text, sizeof label.text, "\"%.*s\"",
                 SPAN_QUOTE(row_text(&picker->header->names, column)));
    else
        snprintf(label.text, sizeof label.text, "%zu", column);
    return label;
}

static bool take_asked(struct picker *picker, const char *wanted, size_t *column)
{
    const struct table_header *header = picker->header;
    *column = find_column(header->named ? &header->names : NULL, wanted);
    if (*column < picker->width || picker->sample->count == 0) {
        picker->available[*column % MAX_COLUMNS] = false;
        return true;
    }
    char known[256] = "";
    for (size_t i = 0, size = 0; i < picker->width && size < sizeof known; i++)
        size += (size_t)snprintf(known + size, sizeof known - size, "%s%s", i > 0 ? ", " : "",
                                 label_of(picker, i).text);
    return failure_set(picker->decoding->arena->failure, FAILURE_IMPOSSIBLE,
                       "columns= asks for \"%.48s\", but the table's columns are %s%s.", wanted,
                       known, header->named ? "" : ", and it has no header to name them");
}

static bool third_is_weight(const struct picker *picker)
{
    const struct table_sample *sample = picker->sample;
    return column_is_numeric(sample, picker->header->first_row, 2) ||
           span_starts_with(row_text(&sample->rows[sample->count - 1], 2), "{");
}

static void warn_of_row_numbers(const struct picker *picker)
{
    const struct table_sample *sample = picker->sample;
    size_t first_row = picker->header->first_row;
    uint64_t unused = 0;
    if (picker->header->named || !column_counts_rows(sample, first_row, 0))
        return;
    if (!third_is_weight(picker) ||
        (sample->table.delimiter != ' ' && sample->count >= first_row + 3 &&
         parse_count(row_text(&sample->rows[first_row], 2), &unused)))
        warnings_add(picker->decoding->warnings,
                     "Columns 0 and 1 were read as the ends of the edges, though column 0 counts "
                     "the rows. If it is an index, give columns=1,2.");
}

// Three words or more with spaces between may be a sentence, or names that have spaces in them.
static bool could_be_prose(const struct picker *picker)
{
    const struct table_sample *sample = picker->sample;
    const struct options *options = picker->decoding->options;
    return sample->table.delimiter == ' ' && sample->width > 2 && !picker->header->named &&
           !option_given(options, OPTION_FORMAT) && !third_is_weight(picker) &&
           !column_is_numeric(sample, picker->header->first_row, 1);
}

// Whether a person might have picked other columns than the two whose names suggest ids.
static bool names_leave_doubt(const struct picker *picker, const struct edge_columns *columns)
{
    const struct table_row *names = &picker->header->names;
    size_t other = 0;
    return count_available(picker, 1U << COLUMN_OTHER, &other) > 0 &&
           (other < columns->target || span_is(row_text(names, columns->source), "id") ||
            span_is(row_text(names, columns->target), "id"));
}

static void pick_ends(struct picker *picker, struct edge_columns *columns)
{
    const unsigned ids = 1U << COLUMN_SOURCE | 1U << COLUMN_TARGET | 1U << COLUMN_ID;
    const unsigned plausible = ids | 1U << COLUMN_OTHER;
    size_t unused = 0;
    if (count_available(picker, 1U << COLUMN_SOURCE, &unused) > 0 &&
        count_available(picker, 1U << COLUMN_TARGET, &unused) > 0) {
        columns->source = take_first(picker, 1U << COLUMN_SOURCE);
        columns->target = take_first(picker, 1U << COLUMN_TARGET);
        return;
    }
    bool by_name = count_available(picker, ids, &unused) == 2;
    unsigned roles = by_name ? ids : plausible;
    if (count_available(picker, roles, &unused) < 2)
        roles = ~(1U << COLUMN_INDEX);
    size_t candidates = count_available(picker, roles, &unused);
    if (candidates < 2) {
        *columns = (struct edge_columns){0, 1, 0};
        picker->available[0] = picker->available[1] = false;
        return;
    }
    columns->source = take_first(picker, roles);
    columns->target = take_first(picker, roles);
    bool named = picker->header->named;
    bool doubtful = named ? candidates > 2 || (by_name && names_leave_doubt(picker, columns))
                          : candidates > 3 || columns->target != 1;
    // With no header, a third column should be the weight, unless the first is an index.
    if (!named && candidates == 3 && !third_is_weight(picker))
        doubtful |= !column_counts_rows(picker->sample, picker->header->first_row, 0);
    if (doubtful)
        warnings_add(picker->decoding->warnings,
                     "Columns %s and %s were read as the ends of the edges. Give columns= to pick "
                     "others%s.",
                     label_of(picker, columns->source).text, label_of(picker, columns->target).text,
                     named ? "" : ", or input=image if this is a grid of pixels");
    else if (candidates == 3)
        warn_of_row_numbers(picker);
}

static bool pick_weight(struct picker *picker, size_t *column)
{
    const struct table_sample *sample = picker->sample;
    const struct table_header *header = picker->header;
    struct failure *failure = picker->decoding->arena->failure;
    const unsigned others = 1U << COLUMN_OTHER | 1U << COLUMN_MEASURE;
    if (count_available(picker, 1U << COLUMN_WEIGHT, column) > 0 ||
        count_available(picker, 1U << COLUMN_WEIGHTED, column) == 1 ||
        sample->count == header->first_row)
        return true;
    size_t count = count_available(picker, 1U << COLUMN_WEIGHTED | 1U << COLUMN_MEASURE, column);
    bool by_name = count > 0;
    if (!by_name) {
        for (size_t i = 0; header->named && i < picker->width; i++)
            picker->available[i] &= column_is_numeric(sample, header->first_row, i);
        count = count_available(picker, others, column);
    }
    if (count == 0)
        return failure_set(
            failure, FAILURE_INAPPLICABLE,
            "min_weight needs a weight for each edge, and the table has no column of "
            "them. If it has, name it: columns=SOURCE,TARGET,WEIGHT.");
    if (count > 1 && header->named)
        return failure_set(
            failure, FAILURE_AMBIGUOUS,
            "min_weight could apply to %zu columns, the first of them %s. Name the one "
            "that is meant: columns=SOURCE,TARGET,WEIGHT.",
            count, label_of(picker, *column).text);
    if (count > 1 || (header->named && !by_name))
        warnings_add(picker->decoding->warnings,
                     "Column %s was read as the weight. Give columns=SOURCE,TARGET,WEIGHT to "
                     "settle it.",
                     label_of(picker, *column).text);
    return true;
}

bool pick_columns(struct decoding *decoding, const struct table_sample *sample,
                  const struct table_header *header, bool wants_weight,
                  struct edge_columns *columns)
{
    const struct options *options = decoding->options;
    struct picker picker = {.decoding = decoding, .sample = sample, .header = header};
    size_t *asked[] = {&columns->source, &columns->target, &columns->weight};
    survey(&picker);
    for (size_t i = 0; i < options->column_count && i < sizeof asked / sizeof *asked; i++)
        if (!take_asked(&picker, options->columns[i], asked[i]))
            return false;
    if (options->column_count == 0 && could_be_prose(&picker))
        return failure_set(
            decoding->arena->failure, FAILURE_AMBIGUOUS,
            "The body is lines of words, in no known format. If it is an edge table, say which "
            "words are the ends, as in columns=0,1, and put quotes around ids that have spaces.");
    if (options->column_count == 0)
        pick_ends(&picker, columns);
    return !wants_weight || options->column_count == 3 || pick_weight(&picker, &columns->weight);
}
