// Finds a table's delimiter, by trying each on its first rows.
#include "api/formats/decode/table/column_names.h"
#include "api/formats/decode/table/table.h"

// Where two suit equally, the earlier wins: it is the rarer inside an id.
static const char delimiters[] = {'\t', ';', ',', '|', ' '};
enum { DELIMITER_COUNT = sizeof delimiters };

static void split_rows(struct table_sample *sample, char delimiter)
{
    sample->table.delimiter = delimiter;
    struct table table = sample->from_row[0] = sample->table;
    for (sample->count = 0;
         sample->count < SAMPLE_ROWS && table_read_row(&table, &sample->rows[sample->count]);) {
        table.doubtful = 0; // a reader notes only those that it meets itself
        sample->from_row[++sample->count] = table;
    }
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

struct table_sample *sample_table(struct decoding *decoding, struct span text, unsigned list_parts)
{
    struct table_sample *sample = arena_alloc(decoding->arena, sizeof *sample);
    if (!sample)
        return NULL;
    sample->table = table_of(text);
    sample->table.arena = decoding->arena;
    sample->table.is_list = sample->table.doubtful_is_row = list_parts > 0;
    sample->table.is_grid = decoding->options->input == INPUT_IMAGE;
    if (take_declared_delimiter(sample, text))
        return sample;

    size_t scores[DELIMITER_COUNT], best = 0;
    for (size_t i = 0; i < DELIMITER_COUNT; i++) {
        split_rows(sample, delimiters[i]);
        scores[i] = score_rows(sample);
        best = scores[i] > scores[best] ? i : best;
    }
    split_rows(sample, delimiters[scores[best] > 0 ? best : DELIMITER_COUNT - 1]);
    // Ids have spaces far more often than they have tabs, so only the rest are rivals.
    for (size_t i = best + 1; best > 0 && i < DELIMITER_COUNT - 1; i++)
        if (scores[i] == scores[best])
            warnings_add(decoding->warnings,
                         "The table was split at '%c', though '%c' would fit too. "
                         "A first line \"sep=%c\" picks that.",
                         delimiters[best], delimiters[i], delimiters[i]);
    // Names have spaces and commas in them, and a list of them needs no delimiter.
    if (list_parts == 1 && sample->count > 0 &&
        (sample->rows[0].count == 1 ||
         (sample->table.delimiter == ' ' && !is_number(row_text(sample->rows, 0)))))
        split_rows(sample, '\t');
    return sample;
}
