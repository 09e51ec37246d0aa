#include "api/formats/decode/table/first_row.h"

#include "api/formats/decode/table/column_names.h"

bool lacks_row_names(const struct table_sample *sample, size_t at)
{
    const struct table_row *row = &sample->rows[at];
    return at + 1 < sample->count && row->count > 1 && row->count + 1 == sample->width &&
           sample->width <= MAX_COLUMNS && row[1].used == sample->width &&
           strchr("\" ", row->start[0]) &&
           ((row->start[0] == '"' ? row[1].start[0] == '"' : row[1].start[0] != ' ') ||
            column_counts_rows(sample, at + 1, 0));
}

// A row with the very same ends may be the header of a second file.
static bool shares_an_end(const struct table_row *first, const struct table_row *row,
                          const size_t ends[2])
{
    unsigned same = 0, crossed = 0;
    for (unsigned side = 0; side < 2; side++) {
        struct span id = row_text(first, ends[side]);
        same += id.size > 0 && span_equals(id, row_text(row, ends[side]));
        crossed += id.size > 0 && span_equals(id, row_text(row, ends[1 - side]));
    }
    return same == 1 || (same == 0 && crossed > 0);
}

bool ids_occur_again(const struct table_sample *sample, size_t at, const size_t ends[2])
{
    const struct table_row *first = &sample->rows[at];
    for (size_t i = at + 1; i < sample->count; i++)
        if (shares_an_end(first, &sample->rows[i], ends))
            return true;
    for (unsigned side = 0; side < 2; side++) {
        struct table table = sample->from_row[sample->count];
        struct span id = row_text(first, ends[side]);
        struct table_row row;
        for (const char *found;
             id.size > 0 &&
             (found = memmem(table.at, (size_t)(table.end - table.at), id.text, id.size));) {
            while (found > table.at && !is_line_end(found[-1]))
                found--;
            table.at = found;
            if (!table_read_row(&table, &row))
                break;
            if (shares_an_end(first, &row, ends))
                return true;
        }
    }
    return false;
}

static size_t count_digits(struct span text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += is_digit(text.text[i]);
    return count;
}

// Such as "node1" and "node27".
static bool differ_only_in_digits(struct span a, struct span b)
{
    if (count_digits(a) == 0 || count_digits(b) == 0)
        return false;
    for (size_t i = 0, k = 0;; i++, k++) {
        while (i < a.size && is_digit(a.text[i]))
            i++;
        while (k < b.size && is_digit(b.text[k]))
            k++;
        if (i == a.size || k == b.size)
            return i == a.size && k == b.size;
        if (a.text[i] != b.text[k])
            return false;
    }
}

static bool both_have(struct span a, struct span b, const char *mark)
{
    return memmem(a.text, a.size, mark, strlen(mark)) && memmem(b.text, b.size, mark, strlen(mark));
}

// Addresses, codes of one length, or single letters.
static bool have_one_pattern(struct span a, struct span b)
{
    return differ_only_in_digits(a, b) || both_have(a, b, "@") || both_have(a, b, "://") ||
           (span_starts_with(a, "(") && span_starts_with(b, "(")) ||
           (a.size == b.size && (a.size == 1 || (count_digits(a) > 1 && count_digits(b) > 1)));
}

static bool any_below(const struct table_sample *sample, size_t at, size_t column,
                      bool (*alike)(struct span, struct span))
{
    struct span first = row_text(&sample->rows[at], column);
    for (size_t i = at + 1; i < sample->count; i++) {
        struct span other = row_text(&sample->rows[i], column);
        if (!span_equals(first, other) && alike(first, other))
            return true;
    }
    return false;
}

bool looks_like_its_column(const struct table_sample *sample, size_t at, size_t column)
{
    return any_below(sample, at, column, have_one_pattern);
}

// pandas writes 0,1 above columns that have no names.
static enum row_verdict judge_column_numbers(const struct table_sample *sample, size_t at,
                                             const size_t ends[2])
{
    bool has_two = false, has_number[2] = {false, false}, weighs_in_floats = true;
    for (size_t i = at + 1; i < sample->count; i++) {
        struct span third = row_text(&sample->rows[i], 2);
        weighs_in_floats &= is_number(third) && memchr(third.text, '.', third.size);
        for (unsigned side = 0; side < 2; side++) {
            has_number[side] |= !is_word(row_text(&sample->rows[i], ends[side]));
            has_two |= span_is(row_text(&sample->rows[i], ends[side]), "2");
        }
    }
    if (at + 1 == sample->count)
        return IS_DATA;
    if (!has_number[0] && !has_number[1])
        return IS_HEADER;
    if (sample->table.delimiter == ' ')
        return IS_DATA;
    if (!has_number[0] || !has_number[1] || (weighs_in_floats && sample->count > at + 3))
        return IS_EITHER;
    return sample->table.delimiter != ',' || has_two || ids_occur_again(sample, at, ends)
               ? IS_DATA
               : IS_EITHER;
}

static bool is_marked(struct span text)
{
    return without_comment_mark(text).size < text.size;
}

// Both ends are words, and no other column tells.
static enum row_verdict judge_words(const struct table_sample *sample, size_t at,
                                    const size_t ends[2])
{
    const struct table_row *row = &sample->rows[at];
    struct span source = row_text(row, ends[0]), target = row_text(row, ends[1]);
    unsigned numeric = 0U + column_is_numeric(sample, at + 1, ends[0]) +
                       column_is_numeric(sample, at + 1, ends[1]);
    if (numeric == 2)
        return IS_HEADER;
    if (any_below(sample, at, ends[0], differ_only_in_digits) ||
        any_below(sample, at, ends[1], differ_only_in_digits) ||
        (is_marked(source) && is_marked(target)) || ids_occur_again(sample, at, ends))
        return IS_DATA;
    unsigned usual_names = 0;
    bool is_pair = false;
    for (size_t i = 0; i < row->count && i < MAX_COLUMNS; i++) {
        usual_names += (column_role(row_text(row, i)) & ANY_VERTEX) != 0;
        is_pair |=
            at + 1 < sample->count && names_are_a_pair(row_text(row, i), row_text(row, i + 1));
    }
    if (numeric == 1 || usual_names > 1 || is_pair)
        return IS_HEADER;
    if (is_marked(source) && row->fields[ends[0]].cell.kind == CELL_BARE)
        return IS_EITHER;
    bool is_alike =
        looks_like_its_column(sample, at, ends[0]) || looks_like_its_column(sample, at, ends[1]);
    return is_alike || at + 1 == sample->count || sample->table.delimiter == ' ' ? IS_DATA
                                                                                 : IS_EITHER;
}

enum row_verdict judge_first_row(const struct table_sample *sample, size_t at, const size_t ends[2])
{
    const struct table_row *row = &sample->rows[at];
    struct span source = row_text(row, ends[0]), target = row_text(row, ends[1]);
    // pandas leaves the name of its index empty, and numbers the columns that have no name.
    struct span second = row_text(row, 1), third = row_text(row, 2);
    if (row_text(row, 0).size == 0 && column_is_numeric(sample, at + 1, 0) &&
        ((span_is(second, "0") && span_is(third, "1")) || (is_word(second) && is_word(third))))
        return IS_HEADER;
    if (lacks_row_names(sample, at) && is_word(source))
        return IS_HEADER;
    if (row_counts_columns(row, 0))
        return judge_column_numbers(sample, at, ends);
    if (!is_word(source) || !is_word(target) || is_spreadsheet_error(source))
        return IS_DATA;
    bool has_number = false;
    for (size_t i = 0; i < row->count && i < MAX_COLUMNS; i++) {
        if (i != ends[0] && i != ends[1] && is_word(row_text(row, i)) &&
            column_is_numeric(sample, at + 1, i))
            return IS_HEADER;
        has_number |= is_number(row_text(row, i));
    }
    return has_number || span_starts_with(third, "{") ? IS_DATA : judge_words(sample, at, ends);
}
