#include "api/formats/decode/table/table_header.h"

#include <inttypes.h>

#include "api/formats/decode/table/column_names.h"
#include "api/formats/decode/table/first_row.h"
#include "api/formats/decode/table/json_rows.h"

static bool starts_with_numbers(const struct table_row *row)
{
    return is_number(row_text(row, 0)) && is_number(row_text(row, 1));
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
    if (option_given(options, OPTION_HEADER) && !options->header)
        return sample->count;
    // Split at its spaces, a title such as "Links from A to B" would name the ends too.
    size_t widest =
        sample->table.delimiter == ' ' && !asks_by_name(options) ? sample->width : SIZE_MAX;
    for (size_t i = 0;
         i < sample->count && i < MOST_TITLE_ROWS && !starts_with_numbers(&sample->rows[i]); i++)
        if (sample->rows[i].count <= widest && is_surely_header(options, &sample->rows[i]))
            return i;
    return sample->count;
}

// SNAP and numpy.savetxt name the columns in a comment.
static bool read_commented_names(const struct options *options, const struct table_sample *sample,
                                 struct table_row *names)
{
    struct table table = table_of(sample->from_row[sample->count > 0].last_comment);
    table.delimiter = sample->table.delimiter;
    return table_read_row(&table, names) && names->count == sample->width &&
           (is_surely_header(options, names) ||
            names_are_a_pair(row_text(names, 0), row_text(names, 1)) ||
            ((column_role(row_text(names, 0)) & ANY_END) &&
             (column_role(row_text(names, 1)) & ANY_END)));
}

// The columns whose fields decide whether the first row is data.
static void find_ends(const struct options *options, size_t ends[2])
{
    struct asked_columns asked = asked_columns(options);
    const char *names[2] = {"0", "1"};
    if (asked.sources.count > 0 && asked.targets.count > 0) {
        names[0] = asked.sources.texts[0];
        names[1] = asked.targets.texts[0];
    }
    for (unsigned side = 0; side < 2; side++) {
        ends[side] = find_column(NULL, span_of(names[side]));
        ends[side] = ends[side] < MAX_COLUMNS ? ends[side] : side;
    }
}

// A line of the table's width is a row, even if it starts with a comment mark: under a header, and
// with no header unless the ids in the first column are numbers.
static void admit_marked_rows(const struct options *options, struct table_sample *sample,
                              bool commented)
{
    size_t sure = find_sure_header(options, sample), ends[2];
    bool has_header = sure < sample->count;
    if (sample->count == 0)
        return;
    find_ends(options, ends);
    if (!has_header && !commented && starts_with_numbers(sample->rows) &&
        (ends[0] == 0 || ends[1] == 0))
        return;
    struct marked_rows marked = {sample->table.at, sample->width, .under_header = has_header};
    if (has_header) {
        marked.from = sample->from_row[sure + 1].at;
        marked.width = sample->rows[sure].count + lacks_row_names(sample, sure);
    } else if (commented) {
        marked.from = sample->from_row[1].last_comment.text;
    }
    size_t first = has_header ? sure + 1 : !commented;
    for (size_t column = 0; column < marked.width && column < 64; column++)
        marked.numeric_columns |= (uint64_t)column_is_numeric(sample, first, column) << column;
    sample->table.marked = marked;
    sample_again(sample);
}

// Such as "a,b,w" above rows of four numbers, which are then too long. Prose has ", " or fewer
// parts.
static bool is_list_of_names(const struct table_sample *sample, const struct table_row *row)
{
    for (size_t i = 0; i < row->count && i < MAX_COLUMNS; i++) {
        struct span name = row_text(row, i);
        if (!is_word(name) || is_digit(*name.text) || (i > 0 && name.text[-1] == ' '))
            return false;
    }
    return row->count > 2 && sample->table.delimiter != ' ';
}

static bool is_title(const struct table_sample *sample, const struct table_row *row,
                     bool numeric_table)
{
    struct span first = row_text(row, 0), third = row_text(row, 2);
    size_t next = (size_t)(row - sample->rows) + 1;
    if (!is_word(first) && first.size > 0 && !is_word(row_text(row, 1)))
        return false;
    if (row->count < 2)
        return sample->width > 1;
    if (row->used == 1)
        return numeric_table || memchr(first.text, ' ', first.size) ||
               (next < sample->count &&
                judge_first_row(sample, next, (size_t[]){0, 1}) == IS_HEADER);
    if (numeric_table)
        return row->count != sample->width &&
               !(next < sample->count && starts_with_numbers(row + 1) &&
                 is_list_of_names(sample, row));
    return row->count > sample->width && is_word(third) && third.text[0] != '{';
}

struct titles {
    size_t count;
    size_t sure; // of them, those that cannot be rows: lines of one field, or words above numbers
};

static struct titles count_titles(const struct table_sample *sample)
{
    struct titles titles = {0};
    size_t numeric = 0;
    for (size_t i = sample->count; i > 0 && starts_with_numbers(&sample->rows[i - 1]); i--)
        numeric++;
    for (; titles.count < sample->count && titles.count < MOST_TITLE_ROWS; titles.count++) {
        const struct table_row *row = &sample->rows[titles.count];
        bool numeric_table = numeric > 0 && titles.count + numeric + 3 >= sample->count;
        if (lacks_row_names(sample, titles.count) || !is_title(sample, row, numeric_table))
            return titles;
        titles.sure += titles.sure == titles.count && (row->count < 2 || numeric_table);
    }
    return (struct titles){0}; // then they are not titles, and reading them says what is wrong
}

// Whether the rows above the one that names a source and a target look like rows of the same table.
static bool is_under_data(const struct table_sample *sample, size_t first, size_t sure)
{
    for (size_t i = first; i < sure; i++) {
        const struct table_row *row = &sample->rows[i];
        for (size_t column = 0; column < 2; column++) {
            struct span text = row_text(row, column);
            if (row->used != sample->rows[sure].used || !is_word(text) || is_digit(*text.text) ||
                memchr(text.text, ' ', text.size) || memchr(text.text, ':', text.size) ||
                column_is_numeric(sample, sure + 1, column))
                return false;
        }
    }
    return first < sure;
}

static bool refuse_row(struct failure *failure, const struct table_row *row, const char *what)
{
    return failure_set(failure, FAILURE_AMBIGUOUS,
                       "Line %" PRIu64 ", with \"%.*s\" and \"%.*s\", may be %s or a row of data. "
                       "Give header=true or header=false.",
                       row->line, SPAN_QUOTE(row_text(row, 0)), SPAN_QUOTE(row_text(row, 1)), what);
}

// Sets `*at` to the first row after the titles, and `*is_header` for it.
static bool find_first_row(struct decoding *decoding, const struct table_sample *sample,
                           bool commented, size_t *at, bool *is_header)
{
    const struct options *options = decoding->options;
    struct failure *failure = decoding->arena->failure;
    bool settled = option_given(options, OPTION_HEADER);
    struct titles titles = count_titles(sample);
    size_t sure = find_sure_header(options, sample), ends[2];
    find_ends(options, ends);
    *at = titles.sure;
    *is_header = options->header && *at < sample->count;
    if (sample->count == 0 || (settled && !options->header))
        return true;
    if (sure < sample->count) {
        if (!asks_by_name(options) && is_under_data(sample, titles.sure, sure))
            return settled || refuse_row(failure, &sample->rows[*at], "the header");
        *at = sure;
        return *is_header = true;
    }
    if (commented) { // header=true may well mean the comment
        *is_header &= judge_first_row(sample, *at, ends) == IS_HEADER;
        return true;
    }
    const struct table_row *row = &sample->rows[titles.count];
    enum row_verdict verdict = asks_by_name(options) && !starts_with_numbers(row)
                                   ? IS_HEADER // so that a refusal can list its names
                                   : judge_first_row(sample, titles.count, ends);
    if (verdict == IS_DATA && titles.sure < titles.count) {
        *at = settled ? titles.count - 1 : titles.sure;
        return settled || ids_occur_again(sample, *at, ends) ||
               refuse_row(failure, &sample->rows[*at], "a title");
    }
    *at = titles.count;
    *is_header |= verdict == IS_HEADER;
    return settled || verdict != IS_EITHER || refuse_row(failure, row, "the header");
}

// The line under a header in Markdown and in a database's output, or a row of absent units.
static bool is_ruler(const struct table_row *row)
{
    size_t dashed = 0;
    for (size_t i = 0; i < row->count && i < MAX_COLUMNS; i++) {
        struct span text = row_text(row, i);
        dashed += text.size > 0;
        for (size_t at = 0; at < text.size; at++)
            if (!strchr("-=+:", text.text[at]))
                return false;
    }
    return dashed > 1 || row->count == 1;
}

bool find_header(struct decoding *decoding, struct table_sample *sample,
                 struct table_header *header)
{
    struct table_row *names = &header->names;
    size_t at = 0;
    header->named = read_commented_names(decoding->options, sample, names);
    admit_marked_rows(decoding->options, sample, header->named);
    if (!find_first_row(decoding, sample, header->named, &at, &header->is_row))
        return false;
    // One column of names, under its heading, would be split at their spaces.
    if (at == 1 && !header->is_row && sample->table.delimiter == ' ' &&
        !decoding->options->delimiter && sample->rows[0].count == 1 &&
        column_role(row_text(sample->rows, 0)) & ANY_VERTEX)
        return failure_set(
            decoding->arena->failure, FAILURE_AMBIGUOUS,
            "The table may have just the one column \"%.*s\", and an edge needs two. If "
            "that line is a title, and spaces part the ids, give delimiter=space.",
            SPAN_QUOTE(row_text(sample->rows, 0)));
    if (at > 0)
        warnings_add(decoding->warnings,
                     "The text before line %" PRIu64 " was skipped as a title. Start such lines "
                     "with # to mark them as comments.",
                     sample->rows[at].line);
    header->first_row = at + header->is_row;
    if (!header->is_row)
        return true;
    *names = sample->rows[at];
    names->fields[0].cell.text = without_comment_mark(row_text(names, 0));
    header->named = !starts_with_numbers(names) || is_word(row_text(names, names->count - 1));
    if (names->used == 1 && sample->width > 1) { // header=true, for a title
        header->named = header->is_row = false;
    }
    if (at + 1 < sample->count && is_ruler(&sample->rows[at + 1])) {
        header->first_row++;
        warnings_add(decoding->warnings, "Line %" PRIu64 " was skipped as a rule under the header.",
                     sample->rows[at + 1].line);
    }
    if (header->named && lacks_row_names(sample, at)) {
        memmove(names->fields + 1, names->fields, names->count++ * sizeof *names->fields);
        names->fields[0] = (struct table_field){.cell.text = {"", 0}};
    }
    return true;
}

struct table_sample *sample_json_rows(struct decoding *decoding, struct span text,
                                      struct table_header *header)
{
    struct table_sample *sample = arena_alloc(decoding->arena, sizeof *sample);
    struct table_row *keys = &header->names;
    if (!sample)
        return NULL;
    header->first_row = 0;
    header->named = true;
    header->is_row = false;
    sample->table = table_of(text);
    sample->table.arena = decoding->arena;
    if (!start_json_rows(&sample->table, keys))
        return NULL;
    for (size_t i = 0; asked_name(decoding->options, i) && !has_asked(decoding->options, keys) &&
                       arena_check_wanted(decoding->arena);
         i++) {
        struct span rest = span_of(asked_name(decoding->options, i));
        for (add_later_key(&sample->table, keys, rest); rest.size > 0;)
            add_later_key(&sample->table, keys, take_link_name(keys, &rest));
    }
    sample_again(sample);
    sample->width = keys->count;
    return decoding->arena->failure->kind == FAILURE_NONE ? sample : NULL;
}
