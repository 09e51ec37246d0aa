// The first rows are written out as text, so that the rules for a CSV pick the columns. Long
// stretches of plain ids then go to the device from where they lie, and the rest row by row.
#include "api/formats/decode/columns/columns.h"

#include <assert.h>
#include <inttypes.h>

#include "api/formats/decode/array/array.h"
#include "api/formats/decode/columns/columns_file.h"
#include "api/formats/decode/graph/pieces.h"
#include "api/formats/decode/table/table_columns.h"

enum {
    SMALLEST_PIECE = 32 << 10,    // rows
    SHORTEST_IN_PLACE = 16 << 10, // rows. The device has some work for each chunk
    MOST_USED = MAX_CELLS + 1,
};

struct typed_table {
    struct columns_file file;
    struct table_header header;
    size_t cell_count; // of a row's ids and values, which come first in `used`; then its weight
    size_t used[MOST_USED];
    const struct column *direction; // or NULL
};

// Rows in which each used column stays within one chunk.
struct stretch {
    const struct typed_table *table;
    struct graph_builder *builder;
    uint64_t row, stop;
    const struct column_chunk *chunks[MOST_USED];
};

static const struct column *used_column(const struct stretch *stretch, size_t k)
{
    return &stretch->table->file.columns[stretch->table->used[k]];
}

static const struct column_chunk *used_chunk(const struct stretch *stretch, size_t k)
{
    assert(stretch->chunks[k]);
    return stretch->chunks[k];
}

// Empty for a missing value. False if it can be no id.
static bool cell_text(const struct column *column, const struct column_chunk *chunk, uint64_t row,
                      char digits[INTEGER_DIGITS], struct span *text)
{
    struct integer_id id;
    *text = (struct span){"", 0};
    if (!chunk_has_value(chunk, row))
        return true;
    if (column->holds == COLUMN_OF_TEXT)
        return chunk_text(column, chunk, row, row + 1, text) && is_utf8(*text);
    if (dtypes[column->dtype].kind == 'f') {
        double value = dtype_load(column->dtype, chunk->values, row - chunk->first_row);
        if (!float_as_id(column->dtype, value, &id))
            return isnan(value);
    } else {
        id = load_integer(column->dtype, chunk->values, row - chunk->first_row);
    }
    *text = (struct span){digits, (size_t)(write_integer(digits, id) - digits)};
    return true;
}

static bool refuse_cell(const struct stretch *stretch, size_t k, uint64_t row)
{
    const struct column *column = used_column(stretch, k);
    const struct column_chunk *chunk = used_chunk(stretch, k);
    struct failure *failure = stretch->builder->decoding->arena->failure;
    struct column_label label = column_label(&stretch->table->header, stretch->table->used[k]);
    if (column->holds == COLUMN_OF_TEXT)
        return failure_set(failure, FAILURE_MALFORMED,
                           "Row %" PRIu64 " of column %s has a wrong offset, a NUL, or bytes that "
                           "are not UTF-8.",
                           row, label.text);
    return failure_set(failure, FAILURE_IMPOSSIBLE,
                       "Row %" PRIu64 " of column %s is %g, which is no exact id in %s. Send the "
                       "ids as integers or text.",
                       row, label.text,
                       dtype_load(column->dtype, chunk->values, row - chunk->first_row),
                       dtypes[column->dtype].name);
}

static bool read_weight(const struct stretch *stretch, uint64_t row, double *weight)
{
    size_t k = stretch->table->cell_count;
    const struct column *column = used_column(stretch, k);
    const struct column_chunk *chunk = used_chunk(stretch, k);
    char unused[INTEGER_DIGITS];
    struct span text;
    *weight = NAN;
    if (column->holds == COLUMN_OF_NUMBERS) {
        if (chunk_has_value(chunk, row))
            *weight = dtype_load(column->dtype, chunk->values, row - chunk->first_row);
        return true;
    }
    if (!cell_text(column, chunk, row, unused, &text))
        return refuse_cell(stretch, k, row);
    struct graph_builder *builder = stretch->builder;
    if (!parse_weight(&builder->rules.cells, &builder->tally, (struct cell){text, CELL_TEXT},
                      weight) &&
        !graph_builder_forgoes_weights(stretch->builder))
        return failure_set(stretch->builder->decoding->arena->failure, FAILURE_MALFORMED,
                           "The weight \"%.*s\" in row %" PRIu64 " of column %s is not a number.",
                           SPAN_QUOTE(text), row,
                           column_label(&stretch->table->header, stretch->table->used[k]).text);
    return true;
}

static bool copy_rows(const struct stretch *stretch)
{
    struct graph_builder *builder = stretch->builder;
    for (uint64_t row = stretch->row; row < stretch->stop; row++) {
        char digits[MOST_USED][INTEGER_DIGITS];
        struct cell cells[MOST_USED];
        double weight = 0;
        for (size_t k = 0; k < stretch->table->cell_count; k++) {
            const struct column *column = used_column(stretch, k);
            cells[k].kind = column->holds == COLUMN_OF_TEXT ? CELL_TEXT : CELL_NUMBER;
            if (!cell_text(column, used_chunk(stretch, k), row, digits[k], &cells[k].text))
                return refuse_cell(stretch, k, row);
        }
        builder->place = row;
        if ((builder->rules.weighs && !read_weight(stretch, row, &weight)) ||
            !graph_builder_add_row(builder, cells, weight))
            return false;
    }
    return true;
}

static const void *first_value(const struct stretch *stretch, size_t k)
{
    const struct column_chunk *chunk = used_chunk(stretch, k);
    return chunk->values +
           (stretch->row - chunk->first_row) * dtypes[used_column(stretch, k)->dtype].size;
}

// Sets a flag for each null in the stretch. With no `absent`, false if there is any.
static bool find_nulls(const struct stretch *stretch, size_t k, uint8_t *absent)
{
    const struct column_chunk *chunk = used_chunk(stretch, k);
    for (uint64_t row = stretch->row; chunk->validity && row < stretch->stop; row++) {
        if (absent)
            absent[row - stretch->row] = !chunk_has_value(chunk, row);
        else if (!chunk_has_value(chunk, row))
            return false;
    }
    return true;
}

// False if anything about the ids needs the care that copy_rows takes. Missing ones are flagged in
// `absent`, if it is given: the ids are then only compared, and never come back.
static bool ids_in_place(const struct stretch *stretch, size_t k, uint8_t *absent,
                         struct id_column *ids)
{
    const struct cell_rules *rules = &stretch->builder->rules.cells;
    const struct column *column = used_column(stretch, k);
    const struct column_chunk *chunk = used_chunk(stretch, k);
    struct span text;
    *ids = (struct id_column){column->dtype, first_value(stretch, k), NULL};
    if (!find_nulls(stretch, k, absent))
        return false;
    if (column->holds == COLUMN_OF_NUMBERS)
        return dtypes[column->dtype].kind != 'f' && !(rules->text_ids >> k & 1) &&
               !lists_missing_number(rules);
    for (uint64_t row = stretch->row; row < stretch->stop; row++) {
        if (!chunk_text(column, chunk, row, row + 1, &text))
            return false;
        if (absent && absent[row - stretch->row])
            continue;
        enum cell_verdict verdict = judge_typed_text(rules, (unsigned)k, text);
        if (absent && verdict == ID_MISSING)
            absent[row - stretch->row] = true;
        else if (verdict != ID_TEXT || (!absent && (text.text[0] & 0xC0) == 0x80))
            return false;
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr): offset 0 may lie outside the body
    ids->text = (const char *)((uintptr_t)chunk->text.text - chunk->first_offset);
    return ids->text && chunk_text(column, chunk, stretch->row, stretch->stop, &text) &&
           (absent || is_utf8(text));
}

static bool add_edges_or_vertices(const struct stretch *stretch)
{
    const struct graph_rules *rules = &stretch->builder->rules;
    size_t cell_count = stretch->table->cell_count;
    struct edge_chunk chunk = {rules->rows == ROW_VERTEX ? CHUNK_VERTICES : CHUNK_COLUMNS,
                               .row_count = (uint32_t)(stretch->stop - stretch->row)};
    bool in_place = rules->parts == 1 && !rules->bipartite && !rules->declared;
    for (size_t k = 0; in_place && k < cell_count; k++)
        in_place = ids_in_place(stretch, k, NULL, &chunk.ids[k]);
    if (in_place && rules->weighs) {
        chunk.weight_dtype = used_column(stretch, cell_count)->dtype;
        chunk.weights = first_value(stretch, cell_count);
        in_place = (chunk.weight_dtype == DTYPE_FLOAT32 || chunk.weight_dtype == DTYPE_FLOAT64) &&
                   find_nulls(stretch, cell_count, NULL);
    }
    return in_place ? graph_builder_add_chunk(stretch->builder, chunk) : copy_rows(stretch);
}

static bool add_records(const struct stretch *stretch)
{
    struct graph_builder *builder = stretch->builder;
    struct arena *arena = builder->decoding->arena;
    struct edge_chunk chunks[MAX_CELLS];
    uint32_t rows = (uint32_t)(stretch->stop - stretch->row), parts = builder->rules.parts;
    size_t count = 0;
    bool in_place = true;
    for (; in_place && count < stretch->table->cell_count; count++) {
        bool is_id = count < parts;
        uint8_t *absent = is_id ? NULL : arena_zeroed(arena, rows, 1);
        if (!is_id && !absent)
            return false;
        chunks[count] = (struct edge_chunk){is_id ? CHUNK_VERTICES : CHUNK_VALUES, rows,
                                            .value_column = is_id ? 0 : (uint32_t)count - parts,
                                            .absent = absent};
        in_place = ids_in_place(stretch, count, absent, chunks[count].ids);
    }
    for (size_t k = 0; k < count; k++) {
        if (!in_place || (chunks[k].absent && !memchr(chunks[k].absent, true, rows))) {
            arena_free(arena, (void *)chunks[k].absent);
            chunks[k].absent = NULL;
        }
        if (in_place && !graph_builder_add_chunk(builder, chunks[k]))
            return false;
    }
    return in_place || copy_rows(stretch);
}

static void note_directions(const struct stretch *stretch)
{
    const struct column *column = stretch->table->direction;
    for (uint64_t row = stretch->row; column && row < stretch->stop; row++) {
        char digits[INTEGER_DIGITS];
        struct span text;
        bool is_read = cell_text(column, chunk_of_row(column, row), row, digits, &text);
        stretch->builder->tally.directions |= is_read ? direction_word(text) : SAYS_OTHER;
    }
}

static bool add_stretch(const struct stretch *stretch)
{
    uint64_t rows = stretch->stop - stretch->row;
    note_directions(stretch);
    if (rows < SHORTEST_IN_PLACE && rows < stretch->table->file.row_count)
        return copy_rows(stretch);
    return stretch->builder->rules.rows == ROW_RECORD ? add_records(stretch)
                                                      : add_edges_or_vertices(stretch);
}

static bool read_piece(const void *context, struct piece *piece)
{
    const struct typed_table *table = context;
    struct stretch stretch = {table, .builder = piece->builder};
    for (; piece->at < piece->limit; piece->at = stretch.stop) {
        stretch.row = piece->at;
        stretch.stop = piece->limit;
        for (size_t k = 0; k < table->cell_count + piece->builder->rules.weighs; k++) {
            stretch.chunks[k] = chunk_of_row(used_column(&stretch, k), stretch.row);
            uint64_t end = stretch.chunks[k]->first_row + stretch.chunks[k]->count;
            stretch.stop = end < stretch.stop ? end : stretch.stop;
        }
        // Later stretches may need no copy, so room grows with what has been copied.
        uint64_t likely = stretch.stop - stretch.row + 4 * piece->builder->progress.rows;
        uint64_t left = piece->limit - piece->at;
        graph_builder_expect(piece->builder, likely < left ? likely : left);
        if (!add_stretch(&stretch))
            return false;
    }
    return true;
}

static bool add_rows(struct graph_builder *builder, void *context)
{
    const struct typed_table *table = context;
    struct piece whole = {builder, .limit = table->file.row_count, .line = 1};
    return read_in_pieces(&(struct piece_reader){read_piece, NULL, SMALLEST_PIECE, table}, &whole);
}

// The rules ask only whether a float is a number, so a fraction need not be written out.
static struct table_sample *sample_rows(struct arena *arena, struct typed_table *table)
{
    const struct columns_file *file = &table->file;
    size_t width = file->column_count < MAX_COLUMNS ? file->column_count : MAX_COLUMNS;
    struct table_sample *sample =
        arena_alloc(arena, sizeof *sample + SAMPLE_ROWS * width * INTEGER_DIGITS);
    if (!sample)
        return NULL;
    char *digits = (char *)(sample + 1);
    sample->table = (struct table){0};
    sample->count = file->row_count < SAMPLE_ROWS ? file->row_count : SAMPLE_ROWS;
    sample->width = table->header.names.count = width;
    for (size_t row = 0; row < sample->count; row++)
        sample->rows[row].count = width;
    for (size_t i = 0; i < width; i++) {
        const struct column *column = &file->columns[i];
        table->header.names.fields[i].cell.text = column->name;
        table->header.named |= column->name.size > 0;
        for (size_t row = 0; row < sample->count; row++, digits += INTEGER_DIGITS) {
            struct table_field *field = &sample->rows[row].fields[i];
            *field = (struct table_field){.is_no_id = column->holds == COLUMN_LEFT_OUT ||
                                                      column->dtype == DTYPE_BOOL};
            if (column->holds == COLUMN_LEFT_OUT ||
                !cell_text(column, chunk_of_row(column, row), row, digits, &field->cell.text))
                field->cell.text =
                    (struct span){column->holds == COLUMN_OF_NUMBERS ? "0.5" : "...", 3};
        }
    }
    return sample;
}

static bool use_column(struct graph_builder *builder, struct typed_table *table, size_t k,
                       size_t index)
{
    struct failure *failure = builder->decoding->arena->failure;
    bool is_weight = k == table->cell_count;
    if (index >= table->file.column_count)
        return failure_set(failure, FAILURE_IMPOSSIBLE, "The table has too few columns: %zu.",
                           table->file.column_count);
    const struct column *column = &table->file.columns[index];
    table->used[k] = index;
    if (column->holds == COLUMN_LEFT_OUT || (!is_weight && column->dtype == DTYPE_BOOL))
        return (is_weight && graph_builder_forgoes_weights(builder)) ||
               failure_set(failure, FAILURE_IMPOSSIBLE,
                           "Column %s cannot hold %s: its type is neither numbers nor text, or its "
                           "values were not sent.",
                           column_label(&table->header, index).text, is_weight ? "weights" : "ids");
    if (!is_weight && column->holds == COLUMN_OF_TEXT)
        builder->rules.cells.text_columns |= (uint64_t)1 << k;
    if (is_weight && dtypes[column->dtype].kind == 'f')
        builder->rules.weight_dtype = column->dtype;
    return true;
}

static bool add_table(struct graph_builder *builder, const struct columns_file *file,
                      struct typed_table *table)
{
    struct arena *arena = builder->decoding->arena;
    struct picked_columns picked;
    *table = (struct typed_table){.file = *file};
    struct table_sample *sample = sample_rows(arena, table);
    if (!sample || !pick_columns(builder, sample, &table->header, &picked))
        return false;
    arena_free(arena, sample);
    table->cell_count = cells_in_row(&builder->rules);
    table->direction = picked.has_direction ? &file->columns[picked.direction] : NULL;
    builder->decoding->options_used |= OPTION_BIT(OPTION_DECIMAL);
    for (size_t k = 0; k < table->cell_count; k++)
        if (!use_column(builder, table, k, picked.cells[k]))
            return false;
    return (!builder->rules.weighs ||
            use_column(builder, table, table->cell_count, picked.weight)) &&
           graph_builder_read(builder, add_rows, table);
}

bool read_typed_table(struct decoding *decoding, const struct columns_file *file,
                      struct input *input)
{
    struct graph_builder builder;
    struct typed_table table;
    if (!graph_builder_start(&builder, decoding, "row") || !add_table(&builder, file, &table))
        return false;
    builder.traits = (struct id_traits){
        .has_id_columns = builder.rules.rows == ROW_EDGE && builder.rules.parts == 1,
        .id_columns = {(int64_t)table.used[0], (int64_t)table.used[1]}};
    return graph_builder_finish(&builder, false, input);
}

bool add_listed_table(struct graph_builder *builder, const struct columns_file *file)
{
    struct typed_table table;
    return add_table(builder, file, &table);
}

bool read_columns(struct decoding *decoding, struct bytes body, struct input *input)
{
    struct columns_file file;
    return parse_columns_file(decoding->arena, body, &file) &&
           read_typed_table(decoding, &file, input);
}

bool add_listed_columns(struct graph_builder *builder, struct bytes body)
{
    struct columns_file file;
    return parse_columns_file(builder->decoding->arena, body, &file) &&
           add_listed_table(builder, &file);
}
