// Which two columns of a table hold the ends of its edges.
#include <stdio.h>

#include "api/formats/decode/table/picker.h"

struct column_word column_word(const struct picker *picker, size_t column)
{
    struct column_word word;
    struct span name = column_name(picker, column);
    snprintf(word.text, sizeof word.text, "%.*s", SPAN_QUOTE(name));
    if (name.size == 0 || strcspn(word.text, " ,&=\"") < name.size ||
        find_column(&picker->header->names, name) != column)
        snprintf(word.text, sizeof word.text, "%zu", column);
    return word;
}

enum contents { HOLDS_NO_IDS, HOLDS_INTEGERS, HOLDS_TEXT };

static bool is_date(struct span text)
{
    return text.size >= 10 && parse_count((struct span){text.text, 4}, &(uint64_t){0}) &&
           text.text[4] == '-' && text.text[7] == '-';
}

static enum contents contents_of(const struct picker *picker, size_t column)
{
    enum contents found = HOLDS_NO_IDS;
    for (size_t i = picker->header->first_row; i < picker->sample->count; i++) {
        struct table_field field = row_field(&picker->sample->rows[i], column);
        struct span text = field.cell.text;
        if (parse_id(text, &(struct integer_id){0}))
            found = found == HOLDS_TEXT ? found : HOLDS_INTEGERS;
        else if (field.is_no_id || is_date(text) || span_starts_with(text, "{") ||
                 span_is(text, "true") || span_is(text, "false") ||
                 (is_number(text) && !is_missing_value(text) && !parse_count(text, &(uint64_t){0})))
            return HOLDS_NO_IDS;
        else if (!is_missing_value(text))
            found = HOLDS_TEXT;
    }
    return found;
}

static bool share_a_value(const struct picker *picker, size_t a, size_t b)
{
    const struct table_sample *sample = picker->sample;
    for (size_t i = picker->header->first_row; i < sample->count; i++)
        for (size_t k = picker->header->first_row; k < sample->count; k++)
            if (row_text(&sample->rows[i], a).size > 0 &&
                span_equals(row_text(&sample->rows[i], a), row_text(&sample->rows[k], b)))
                return true;
    return false;
}

static bool refuse_ends(const struct picker *picker, const size_t ends[2], size_t rival)
{
    size_t three[3] = {ends[0], ends[1], rival};
    for (size_t i = 2; i > 0 && three[i] < three[i - 1]; i--) {
        three[i] = three[i - 1];
        three[i - 1] = rival;
    }
    struct column_word a = column_word(picker, three[0]), b = column_word(picker, three[1]),
                       c = column_word(picker, three[2]);
    return failure_set(
        picker->decoding->arena->failure, FAILURE_AMBIGUOUS,
        "More than two columns could hold the ends of the edges. Give columns=%s,%s or "
        "columns=%s,%s or columns=%s,%s. If each row is a record, name its links in `link_by`.",
        a.text, b.text, a.text, c.text, b.text, c.text);
}

// Refuses if another of the candidates holds the same kind of id as one of the ends.
static bool check_rivals(const struct picker *picker, const struct choice *candidates,
                         const size_t ends[2])
{
    enum contents source = contents_of(picker, ends[0]), target = contents_of(picker, ends[1]);
    for (size_t i = 0; i < candidates->count; i++) {
        size_t column = candidates->columns[i];
        if (column == ends[0] || column == ends[1])
            continue;
        enum contents other = contents_of(picker, column);
        bool is_weight = other == HOLDS_INTEGERS && !picker->header->named;
        bool is_apart = other == HOLDS_TEXT && share_a_value(picker, ends[0], ends[1]) &&
                        !share_a_value(picker, column, ends[0]) &&
                        !share_a_value(picker, column, ends[1]);
        bool is_alike = other == source || other == target || !source || !target;
        if (other != HOLDS_NO_IDS && is_alike && !is_weight && !is_apart)
            return refuse_ends(picker, ends, column);
    }
    return true;
}

// As the first edges of a path or a cycle do.
static bool starts_as_a_path(const struct picker *picker)
{
    const struct table_row *row = &picker->sample->rows[picker->header->first_row];
    return span_equals(row_text(row, 1), row_text(row + 1, 0)) &&
           span_equals(row_text(row + 1, 1), row_text(row + 2, 0));
}

// With no header, the ends come first, and numbers after them are weights or times.
static bool check_unnamed(const struct picker *picker, const struct choice *candidates,
                          const size_t ends[2])
{
    enum { WIDEST_LIST = 4 }; // two ends, a weight and a time
    const struct table_sample *sample = picker->sample;
    struct failure *failure = picker->decoding->arena->failure;
    size_t first = picker->header->first_row;
    bool spaced = sample->table.delimiter == ' ';
    if (sample->width > WIDEST_LIST && column_is_numeric(sample, first, ends[0]) &&
        column_is_numeric(sample, first, WIDEST_LIST) &&
        picker->decoding->options->input != INPUT_GRAPH)
        return failure_set(failure, FAILURE_AMBIGUOUS,
                           "The table has %zu columns of numbers. Give input=image if they are "
                           "pixels, or columns=0,1 if each row is one edge.",
                           sample->width);
    // Three words or more may be a sentence, or names that have spaces in them.
    if (spaced && sample->width > 2 && contents_of(picker, 2) == HOLDS_TEXT &&
        contents_of(picker, 1) == HOLDS_TEXT)
        return failure_set(
            failure, FAILURE_AMBIGUOUS,
            "The body is lines of words. If it is an edge table, say which are the "
            "ends, as in columns=0,1 or columns=0,2, and put quotes around ids that have spaces.");
    if (sample->table.delimiter && !spaced && sample->count >= first + 3 && ends[0] == 0 &&
        column_counts_rows(sample, first, 0) && contents_of(picker, 2) == HOLDS_INTEGERS &&
        contents_of(picker, 1) == HOLDS_INTEGERS && !starts_as_a_path(picker))
        return refuse_ends(picker, ends, 2);
    return check_rivals(picker, candidates, ends);
}

// The first two whose names are a pair, and how many pairs there are.
static size_t find_pairs(const struct picker *picker, const struct choice *choice, size_t ends[2])
{
    size_t count = 0;
    for (size_t i = 0; i < choice->count; i++)
        for (size_t k = i + 1; k < choice->count; k++)
            if (names_are_a_pair(column_name(picker, choice->columns[i]),
                                 column_name(picker, choice->columns[k])) &&
                count++ == 0) {
                ends[0] = choice->columns[i];
                ends[1] = choice->columns[k];
            }
    return count;
}

// Splink numbers the records of each dataset on their own, so an id alone names no record. Integers
// beside columns such as "source_type" may well be so too.
static bool check_qualifiers(const struct picker *picker, const size_t ends[2])
{
    static const char *const words[] = {"dataset", "table", "system", "type", "kind"};
    const struct table_sample *sample = picker->sample;
    size_t word_count =
        contents_of(picker, ends[0]) == HOLDS_INTEGERS ? sizeof words / sizeof *words : 1;
    for (size_t w = 0; w < word_count && !picker->decoding->options->bipartite; w++) {
        struct choice choice = {0};
        size_t pair[2];
        for (size_t column = 0; column < picker->width; column++)
            if (column != ends[0] && column != ends[1] &&
                name_mentions(column_name(picker, column), words[w]))
                choice.columns[choice.count++] = column;
        if (find_pairs(picker, &choice, pair) == 0)
            continue;
        bool varies = sample->count == SAMPLE_ROWS;
        const struct table_row *first = &sample->rows[picker->header->first_row];
        for (const struct table_row *row = first; row < sample->rows + sample->count; row++)
            varies |= !span_equals(row_text(row, pair[0]), row_text(first, pair[1])) ||
                      !span_equals(row_text(row, pair[1]), row_text(first, pair[1]));
        struct column_word source = column_word(picker, ends[0]),
                           target = column_word(picker, ends[1]);
        if (varies)
            return failure_set(
                picker->decoding->arena->failure, FAILURE_AMBIGUOUS,
                "An id may be unique only within its %s. Give "
                "source_columns=%s,%s&target_columns=%s,%s if so, or else columns=%s,%s.",
                words[w], column_word(picker, pair[0]).text, source.text,
                column_word(picker, pair[1]).text, target.text, source.text, target.text);
    }
    return true;
}

static void take_first_two(const struct choice *choice, size_t ends[2])
{
    ends[0] = choice->count < 2 ? 0 : choice->columns[0];
    ends[1] = choice->count < 2 ? 1 : choice->columns[1];
}

// Sets `ends` if just one pair of neighbouring columns has names that go together.
static bool find_couple(const struct picker *picker, const struct choice *choice, size_t ends[2])
{
    const size_t *found = NULL;
    for (const size_t *at = choice->columns; at + 1 < choice->columns + choice->count; at++) {
        if (!names_go_together(column_name(picker, at[0]), column_name(picker, at[1])))
            continue;
        if (found)
            return false;
        found = at;
    }
    if (found)
        memcpy(ends, found, 2 * sizeof *ends);
    return found != NULL;
}

static bool guess_by_names(const struct picker *picker, const struct choice *candidates,
                           size_t ends[2])
{
    struct choice sources = columns_with(picker, COLUMN_SOURCE),
                  targets = columns_with(picker, COLUMN_TARGET);
    struct choice ids = columns_with(picker, ANY_END);
    if (sources.count > 0 && targets.count > 0) {
        ends[0] = sources.columns[0];
        ends[1] = targets.columns[0];
        // Beside "from" and "to", a "source" may say where the row came from.
        const struct choice *more = sources.count > targets.count ? &sources : &targets;
        return sources.count == targets.count ||
               name_mentions(column_name(picker, more->columns[1]), "name") ||
               refuse_ends(picker, ends, more->columns[1]);
    }
    size_t pair[2];
    size_t pairs = find_pairs(picker, &ids, pair);
    pairs = pairs > 0 ? pairs : find_pairs(picker, candidates, pair);
    bool leads = pairs > 0 && pair[0] == ends[0] && pair[1] == ends[1];
    if (leads || (pairs == 1 && (ids.count < 2 || picker->roles[pair[0]] & ANY_END))) {
        memcpy(ends, pair, sizeof pair);
        return true;
    }
    if (pairs == 0 && find_couple(picker, candidates, ends))
        return true;
    // Two ids are sure if they come first, and neither is a row's bare "id".
    if (ids.count == 2 && ids.columns[1] == ends[1] &&
        !span_is(column_name(picker, ends[0]), "id") &&
        !span_is(column_name(picker, ends[1]), "id"))
        return true;
    struct choice usual = columns_with(picker, ANY_VERTEX);
    if (ids.count == 0 && usual.count == 2 && usual.columns[1] == ends[1])
        return true;
    if (ids.count == 2)
        take_first_two(&ids, ends);
    return check_rivals(picker, candidates, ends);
}

bool guess_ends(const struct picker *picker, size_t ends[2])
{
    struct choice candidates = columns_with(picker, ANY_VERTEX | COLUMN_OTHER);
    if (candidates.count < 2)
        candidates = columns_with(picker, ~(unsigned)COLUMN_INDEX);
    take_first_two(&candidates, ends);
    if (!picker->header->named)
        return check_unnamed(picker, &candidates, ends);
    return guess_by_names(picker, &candidates, ends) && check_qualifiers(picker, ends);
}
