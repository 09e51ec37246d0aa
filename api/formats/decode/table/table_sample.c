// A table's first rows: the delimiter that suits them, and what their columns hold.
#include "api/formats/decode/table/column_names.h"
#include "api/formats/decode/table/table.h"

// Where two suit equally, the earlier wins: it is the rarer inside an id.
static const char delimiters[] = {'\t', ';', ',', '|', ' '};
static const char *const delimiter_names[] = {"tab", "semicolon", "comma", "bar", "space"};
enum { DELIMITER_COUNT = sizeof delimiters };

void sample_again(struct table_sample *sample)
{
    struct table table = sample->from_row[0] = sample->table;
    for (sample->count = 0;
         sample->count < SAMPLE_ROWS && table_read_row(&table, &sample->rows[sample->count]);)
        sample->from_row[++sample->count] = table;
    sample->width = 1;
    for (size_t i = 0, most = 0; i < sample->count; i++) {
        size_t width = sample->rows[i].count, alike = 0;
        for (size_t k = 0; k < sample->count; k++)
            alike += sample->rows[k].count == width;
        if (width > 1 && alike >= most) {
            most = alike;
            sample->width = width;
        }
    }
}

static void split_rows(struct table_sample *sample, char delimiter)
{
    sample->table.delimiter = delimiter;
    sample_again(sample);
}

// As when a tuple or a dictionary is split at a comma of its own.
static bool cuts_brackets(struct table_field field)
{
    int depth = 0;
    for (size_t i = 0; field.cell.kind == CELL_BARE && i < field.cell.text.size; i++)
        depth +=
            !!strchr("([{", field.cell.text.text[i]) - !!strchr(")]}", field.cell.text.text[i]);
    return depth > 0;
}

// Or nothing. With "18," of "18, 24" it is the delimiter that is wrong.
static bool is_plain_number(struct span text)
{
    return text.size == 0 || parse_decimal(text, &(struct number){0});
}

static size_t score_rows(const struct table_sample *sample)
{
    size_t score = 0;
    for (size_t i = 0; i < sample->count; i++) {
        const struct table_row *row = &sample->rows[i];
        struct span first = row_text(row, 0), second = row_text(row, 1), third = row_text(row, 2);
        if (row->count < 2)
            continue;
        if (cuts_brackets(row->fields[0])) {
            score++;
            continue;
        }
        // A third field such as "0,5" or "{'weight': 1, 'kind': 2}" explains the row's commas.
        score += (is_number(third) && memchr(third.text, ',', third.size)) ||
                 span_starts_with(third, "{'");
        score += 2U + (row->count == sample->width) +
                 (is_plain_number(first) && is_plain_number(second) ? 4 : 0);
        if (column_role(first) == COLUMN_SOURCE && column_role(second) == COLUMN_TARGET)
            score += 8;
    }
    return score;
}

// Excel reads and writes a first line such as "sep=;".
static bool take_declared_delimiter(struct table_sample *sample, struct span text)
{
    struct lines lines = {.rest = text};
    struct span line;
    if (!span_starts_with(text, "sep=") || !next_line(&lines, &line) || line.size != 5 ||
        !strchr("\t;,| :", line.text[4]))
        return false;
    sample->table.at = lines.rest.text;
    sample->table.line = 2;
    split_rows(sample, line.text[4]);
    return true;
}

// Whether a space follows the first delimiter, as it does where a comma is punctuation.
static bool is_punctuation(const struct table_sample *sample)
{
    struct span second = row_text(&sample->rows[sample->count - 1], 1);
    return second.size > 0 && second.text[-1] == ' ';
}

static bool guess_delimiter(struct table_sample *sample, struct failure *failure)
{
    size_t scores[DELIMITER_COUNT], widths[DELIMITER_COUNT], best = 0;
    for (size_t i = 0; i < DELIMITER_COUNT; i++) {
        split_rows(sample, delimiters[i]);
        scores[i] = score_rows(sample);
        widths[i] = scores[i] > 0 && !is_punctuation(sample) ? sample->width : 0;
        best = scores[i] > scores[best] ? i : best;
    }
    split_rows(sample, delimiters[scores[best] > 0 ? best : DELIMITER_COUNT - 1]);
    // Ids have spaces far more often than they have tabs, so only the rest are rivals.
    for (size_t i = best + 1; best > 0 && scores[best] > 0 && i < DELIMITER_COUNT - 1; i++)
        if (scores[i] == scores[best] && widths[i] >= sample->width && !sample->table.is_list)
            return failure_set(failure, FAILURE_AMBIGUOUS,
                               "The rows split evenly at '%c', and also at '%c'. Give delimiter=%s "
                               "or delimiter=%s.",
                               delimiters[best], delimiters[i], delimiter_names[best],
                               delimiter_names[i]);
    return true;
}

struct table_sample *sample_table(struct decoding *decoding, struct span text, unsigned list_parts)
{
    const struct options *options = decoding->options;
    struct table_sample *sample = arena_alloc(decoding->arena, sizeof *sample);
    if (!sample)
        return NULL;
    sample->table = table_of(text);
    sample->table.arena = decoding->arena;
    sample->table.is_list = list_parts > 0;
    char asked = list_parts > 0 ? 0 : (char)options->delimiter;
    decoding->options_used |= list_parts > 0 ? 0 : OPTION_BIT(OPTION_DELIMITER);
    bool declared = take_declared_delimiter(sample, text);
    struct table first = sample->table;
    first.delimiter = ',';
    if (!table_start_row(&first) && options->input != INPUT_IMAGE) // all lines look like comments
        sample->table.marked.from = sample->table.at;
    if (declared || asked) {
        split_rows(sample, asked ? asked : sample->table.delimiter);
        return sample;
    }
    if (!guess_delimiter(sample, decoding->arena->failure))
        return NULL;
    // Names have spaces and commas in them, and one column of them needs no delimiter.
    bool by_spaces = sample->table.delimiter == ' ';
    if (sample->count > 0 &&
        (list_parts == 1
             ? sample->rows[0].count == 1 || (by_spaces && !is_number(row_text(sample->rows, 0)))
             : options->link_by.count > 0 && by_spaces && sample->rows[0].count == 1))
        split_rows(sample, '\t');
    return sample;
}

bool rows_are_numeric(const struct table_sample *sample, size_t first, size_t stop, size_t column)
{
    bool found = false;
    for (size_t i = first; i < stop; i++) {
        struct span text = row_text(&sample->rows[i], column);
        if (is_word(text) && !is_spreadsheet_error(text))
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
