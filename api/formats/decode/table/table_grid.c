#include "api/formats/decode/table/table_grid.h"

#include <inttypes.h>

#include "api/formats/decode/array/number_grid.h"

struct grid_reader {
    struct number_grid grid;
    struct table table;
    bool has_index;  // the first field of each row is its number
    bool has_margin; // the last is always empty, as where each row ends with the delimiter
    size_t width;    // in fields, once the first row is read
    uint32_t height;
    char decimal_mark;
    unsigned decimals; // for judge_decimals
};

static bool has_words(const struct table_row *row)
{
    static const char *const pixels[] = {"true", "false", NULL};
    struct span first = row_text(row, row_text(row, 0).size == 0 ? 1 : 0);
    return is_word(first) && !is_spreadsheet_error(first) && !span_is_any(first, pixels);
}

static bool skip_headers(struct grid_reader *reader, const struct table_sample *sample)
{
    struct decoding *decoding = reader->grid.decoding;
    const struct options *options = decoding->options;
    size_t skipped = 0;
    while (skipped + 1 < sample->count && has_words(&sample->rows[skipped]))
        skipped++;
    bool settled = option_given(options, OPTION_HEADER);
    if (settled) {
        skipped = options->header && sample->count > 0 ? skipped + (skipped == 0) : 0;
    } else if (skipped + 1 < sample->count) {
        const struct table_row *row = &sample->rows[skipped];
        if (row->count > 2 && row_counts_columns(row, 0))
            return failure_set(decoding->arena->failure, FAILURE_AMBIGUOUS,
                               "Line %" PRIu64 " counts 0, 1, 2, and may be column numbers or "
                               "pixels. Give header=true or header=false.",
                               row->line);
        skipped += row_text(row, 0).size == 0 && row_counts_columns(row, 1);
    }
    if (skipped > 0) {
        const struct table_row *header = &sample->rows[skipped - 1];
        reader->has_index = row_text(header, 0).size == 0;
        if (!settled)
            warnings_add(decoding->warnings,
                         "The text up to line %" PRIu64 " was skipped as a header%s.", header->line,
                         reader->has_index ? ", and the first column as row numbers" : "");
    }
    reader->table = sample->from_row[skipped];
    return true;
}

static bool add_row(struct grid_reader *reader)
{
    struct table *table = &reader->table;
    size_t width = 0;
    reader->grid.place = table->line;
    for (; table->in_row; width++) {
        char buffer[DECIMAL_SIZE];
        struct span text = table_next_field(table).cell.text;
        if ((width == 0 && reader->has_index) || (!table->in_row && reader->has_margin))
            continue;
        if (!number_grid_add(&reader->grid, text.size > 1
                                                ? plain_decimal(text, reader->decimal_mark,
                                                                &reader->decimals, buffer)
                                                : text))
            return false;
    }
    if (reader->height++ == 0)
        reader->width = width;
    return width == reader->width ||
           failure_set(reader->grid.decoding->arena->failure, FAILURE_MALFORMED,
                       "The row on line %" PRIu64 " has %zu fields, but the first has %zu. All "
                       "rows of an image must be the same length.",
                       reader->grid.place, width, reader->width);
}

// Steps over rows of delimiters alone, as spreadsheets write an empty one. Says if another follows.
static bool skip_empty_rows(struct table *table)
{
    while (table_start_row(table)) {
        struct table row = *table;
        while (table->in_row)
            if (table_next_field(table).cell.text.size > 0) {
                *table = row;
                return true;
            }
    }
    return false;
}

// Empty rows around the grid are margins, and those inside it are rows of missing values.
static bool add_rows(struct grid_reader *reader)
{
    struct table *table = &reader->table;
    for (struct table next = *table; skip_empty_rows(&next); next = *table) {
        while (reader->height > 0 && table_start_row(table) && table->at < next.at) {
            warnings_add(reader->grid.decoding->warnings,
                         "Rows of empty fields inside the grid were read as background.");
            if (!add_row(reader))
                return false;
        }
        *table = next;
        if (!add_row(reader))
            return false;
    }
    return true;
}

static bool add_all_rows(struct grid_reader *reader)
{
    struct arena *arena = reader->grid.decoding->arena;
    struct grid_reader unread = *reader;
    if (!add_rows(reader))
        return false;
    enum decimal_verdict verdict =
        judge_decimals(&unread.decimal_mark, reader->decimals, reader->table.delimiter);
    if (verdict != DECIMALS_MISREAD)
        return verdict == DECIMALS_RIGHT || refuse_decimals(arena->failure, "pixels");
    arena_free(arena, reader->grid.values.data);
    *reader = unread;
    return add_rows(reader);
}

// Such as "0110" above "0100".
static bool has_rows_of_bits(const struct table_sample *sample)
{
    size_t size = row_text(sample->rows, 0).size;
    for (size_t i = 0; i < sample->count; i++) {
        struct span text = row_text(&sample->rows[i], 0);
        for (size_t at = 0; at < size; at++)
            if (text.size != size || sample->rows[i].count > 1 || (text.text[at] | 1) != '1')
                return false;
    }
    return size > 1;
}

static bool check_is_grid(struct failure *failure, const struct table_sample *sample)
{
    const struct table *table = &sample->table;
    if (sample->count > 0 && has_rows_of_bits(sample))
        return failure_set(
            failure, FAILURE_MALFORMED,
            "Each line is one run of 0s and 1s. Put commas or spaces between the pixels of a row.");
    return sample->width < 3 || line_end(table->at, table->end) < table->end ||
           failure_caused(
               failure, FAILURE_MALFORMED, CAUSE_LOST_LINE_ENDS,
               "The grid is one line with no end. If it has only one row, end the line.");
}

bool read_grid(struct decoding *decoding, const struct table_sample *sample, struct input *input)
{
    struct grid_reader reader = {.grid = {.decoding = decoding, .place_unit = "line"},
                                 .has_margin = true,
                                 .decimal_mark = (char)decoding->options->decimal};
    decoding->options_used |= OPTION_BIT(OPTION_HEADER) | OPTION_BIT(OPTION_DECIMAL);
    // A second input may be one row of coordinates, and has its shape checked anyway.
    bool is_main = source_is_given(&decoding->main);
    if ((is_main && !check_is_grid(decoding->arena->failure, sample)) ||
        !skip_headers(&reader, sample))
        return false;
    struct table rest = reader.table;
    for (struct table_row row; reader.has_margin && table_read_row(&rest, &row);)
        reader.has_margin = row.used < row.count;
    if (!add_all_rows(&reader))
        return false;
    uint32_t shape[] = {reader.height,
                        (uint32_t)(reader.width - reader.has_index - reader.has_margin)};
    if (reader.has_margin)
        warnings_add(decoding->warnings,
                     "The last field of every row is empty, and was not read as a pixel.");
    return table_check_end(&reader.table, decoding->arena->failure) &&
           number_grid_finish(&reader.grid, 2, shape, input);
}
