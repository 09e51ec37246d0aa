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
    MOST_USED = 2 * MAX_KEY_PARTS + 1,
};

struct typed_table {
    struct columns_file file;
    struct table_header header;
    size_t id_count; // of a row's sources and targets, which come first in `used`; then its weight
    size_t used[MOST_USED];
    bool is_list;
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
    size_t k = stretch->table->id_count;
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
    if (!parse_weight(text, weight) && !graph_builder_forgoes_weights(stretch->builder))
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
        struct span ids[MOST_USED];
        double weight = 0;
        for (size_t k = 0; k < stretch->table->id_count; k++)
            if (!cell_text(used_column(stretch, k), used_chunk(stretch, k), row, digits[k],
                           &ids[k]))
                return refuse_cell(stretch, k, row);
        builder->place = row;
        if ((builder->rules.weighs && !read_weight(stretch, row, &weight)) ||
            !(stretch->table->is_list
                  ? graph_builder_add_vertex(builder, ids)
                  : graph_builder_add_text(builder, ids, ids + builder->rules.parts, weight)))
            return false;
    }
    return true;
}

// The stretch's values in a column, or NULL if any is missing.
static const void *values_in_place(const struct stretch *stretch, size_t k)
{
    const struct column_chunk *chunk = used_chunk(stretch, k);
    for (uint64_t row = stretch->row; chunk->validity && row < stretch->stop; row++)
        if (!chunk_has_value(chunk, row))
            return NULL;
    return chunk->values +
           (stretch->row - chunk->first_row) * dtypes[used_column(stretch, k)->dtype].size;
}

// False if anything about the ids needs the care that copy_rows takes.
static bool ids_in_place(const struct stretch *stretch, size_t k, struct id_column *ids)
{
    const struct column *column = used_column(stretch, k);
    const struct column_chunk *chunk = used_chunk(stretch, k);
    struct span text;
    *ids = (struct id_column){column->dtype, values_in_place(stretch, k), NULL};
    if (!ids->values || column->holds == COLUMN_OF_NUMBERS)
        return ids->values && dtypes[column->dtype].kind != 'f' &&
               !stretch->builder->rules.text_parts;
    for (uint64_t row = stretch->row; row < stretch->stop; row++)
        if (!chunk_text(column, chunk, row, row + 1, &text) || text.size == 0 ||
            (text.text[0] & 0xC0) == 0x80)
            return false;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): offset 0 may lie outside the body
    ids->text = (const char *)((uintptr_t)chunk->text.text - chunk->first_offset);
    return ids->text && chunk_text(column, chunk, stretch->row, stretch->stop, &text) &&
           is_utf8(text);
}

static bool add_stretch(const struct stretch *stretch)
{
    const struct graph_rules *rules = &stretch->builder->rules;
    size_t id_count = stretch->table->id_count;
    struct edge_chunk chunk = {stretch->table->is_list ? CHUNK_VERTICES : CHUNK_COLUMNS,
                               .row_count = (uint32_t)(stretch->stop - stretch->row)};
    bool in_place =
        rules->parts == 1 && !rules->bipartite && !rules->declared &&
        (chunk.row_count >= SHORTEST_IN_PLACE || chunk.row_count == stretch->table->file.row_count);
    for (size_t k = 0; in_place && k < id_count; k++)
        in_place = ids_in_place(stretch, k, &chunk.ids[k]);
    if (in_place && rules->weighs) {
        chunk.weight_dtype = used_column(stretch, id_count)->dtype;
        chunk.weights = values_in_place(stretch, id_count);
        in_place = chunk.weights &&
                   (chunk.weight_dtype == DTYPE_FLOAT32 || chunk.weight_dtype == DTYPE_FLOAT64);
    }
    return in_place ? graph_builder_add_chunk(stretch->builder, chunk) : copy_rows(stretch);
}

static bool read_piece(const void *context, struct piece *piece)
{
    const struct typed_table *table = context;
    struct stretch stretch = {table, .builder = piece->builder};
    for (; piece->at < piece->limit; piece->at = stretch.stop) {
        stretch.row = piece->at;
        stretch.stop = piece->limit;
        for (size_t k = 0; k < table->id_count + piece->builder->rules.weighs; k++) {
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
    sample->table = (struct table){.delimiter = ','};
    sample->count = file->row_count < SAMPLE_ROWS ? file->row_count : SAMPLE_ROWS;
    sample->width = table->header.names.count = width;
    for (size_t row = 0; row < sample->count; row++)
        sample->rows[row].count = width;
    for (size_t i = 0; i < width; i++) {
        const struct column *column = &file->columns[i];
        table->header.names.fields[i].text = column->name;
        table->header.named |= column->name.size > 0;
        for (size_t row = 0; row < sample->count; row++, digits += INTEGER_DIGITS) {
            struct span *text = &sample->rows[row].fields[i].text;
            if (column->holds == COLUMN_LEFT_OUT ||
                !cell_text(column, chunk_of_row(column, row), row, digits, text))
                *text = (struct span){column->holds == COLUMN_OF_NUMBERS ? "0.5" : "...", 3};
        }
    }
    return sample;
}

static bool use_column(struct graph_builder *builder, struct typed_table *table, size_t k,
                       size_t index)
{
    struct failure *failure = builder->decoding->arena->failure;
    bool is_weight = k == table->id_count;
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
        builder->rules.text_parts |= 1U << k % builder->rules.parts;
    if (is_weight && dtypes[column->dtype].kind == 'f')
        builder->rules.weight_dtype = column->dtype;
    return true;
}

static bool add_table(struct graph_builder *builder, const struct columns_file *file, bool is_list)
{
    struct arena *arena = builder->decoding->arena;
    struct typed_table table = {*file, .is_list = is_list};
    struct edge_columns picked;
    struct table_sample *sample = sample_rows(arena, &table);
    if (!sample || !(is_list ? pick_list_columns(builder, sample, &table.header, &picked)
                             : pick_columns(builder, sample, &table.header, &picked)))
        return false;
    arena_free(arena, sample);
    unsigned parts = builder->rules.parts;
    table.id_count = is_list ? parts : 2 * parts;
    for (size_t k = 0; k < table.id_count; k++)
        if (!use_column(builder, &table, k,
                        k < parts ? picked.sources[k] : picked.targets[k - parts]))
            return false;
    return (!builder->rules.weighs || use_column(builder, &table, table.id_count, picked.weight)) &&
           graph_builder_read(builder, add_rows, &table);
}

bool read_typed_table(struct decoding *decoding, const struct columns_file *file,
                      struct input *input)
{
    struct graph_builder builder;
    return graph_builder_start(&builder, decoding, "row") && add_table(&builder, file, false) &&
           graph_builder_finish(&builder, false, input);
}

bool add_listed_table(struct graph_builder *builder, const struct columns_file *file)
{
    return add_table(builder, file, true);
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
